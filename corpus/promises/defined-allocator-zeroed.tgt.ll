declare noalias ptr @raw(i64)

define noalias ptr @get(i64 %n) #0 {
  %p = call ptr @raw(i64 %n)
  ret ptr %p
}

define i8 @f() {
  %p = call ptr @get(i64 8)
  ret i8 0
}

attributes #0 = { noinline allockind("alloc,zeroed") allocsize(0) "alloc-family"="m" }
