; expect: correct
; allockind: a defined allocator that says zeroed must give zeros (opt 22, gvn).
declare noalias ptr @raw(i64)
define noalias ptr @get(i64 %n) allockind("alloc,zeroed") allocsize(0) "alloc-family"="m" noinline {
  %p = call ptr @raw(i64 %n)
  ret ptr %p
}
define i8 @f() {
  %p = call ptr @get(i64 8)
  %v = load i8, ptr %p
  ret i8 %v
}
