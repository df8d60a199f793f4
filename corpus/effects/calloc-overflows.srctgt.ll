; expect: incorrect
; The size does not fit, so the result is null.
define i1 @src() {
  %p = call ptr @calloc(i64 -1, i64 2)
  %r = icmp eq ptr %p, null
  ret i1 %r
}

define i1 @tgt() {
  ret i1 false
}

declare ptr @calloc(i64, i64)
