declare ptr @get(i64)

define i8 @f(ptr %o) {
  %p = call noalias ptr @get(i64 8) #0
  store ptr %p, ptr %o, align 8
  ret i8 0
}

attributes #0 = { allockind("alloc,zeroed") allocsize(0) "alloc-family"="m" }
