; expect: proved
; promise: metadata absolute_symbol
; The address is below 256.
@g = external global i8, !absolute_symbol !0
!0 = !{i64 0, i64 256}
define i64 @src() {
  %i = ptrtoint ptr @g to i64
  %r = and i64 %i, -256
  ret i64 %r
}
define i64 @tgt() {
  ret i64 0
}
