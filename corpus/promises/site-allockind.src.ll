; expect: correct
; allockind: it may stand on the call (opt 22, gvn).
declare ptr @get(i64)
define i8 @f(ptr %o) {
  %p = call noalias ptr @get(i64 8) allockind("alloc,zeroed") allocsize(0) "alloc-family"="m"
  %v = load i8, ptr %p
  store ptr %p, ptr %o
  ret i8 %v
}
