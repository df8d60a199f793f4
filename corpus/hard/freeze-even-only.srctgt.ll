; expect: incorrect
; No choice makes the source odd.
define i64 @src() {
  %f = freeze i64 poison
  %r = shl i64 %f, 1
  ret i64 %r
}

define i64 @tgt() {
  ret i64 77
}
