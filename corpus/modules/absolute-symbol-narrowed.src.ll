; expect: incorrect
; promise: metadata absolute_symbol
; The address may be 200.
@g = external global i8, !absolute_symbol !0
!0 = !{i64 0, i64 256}
define ptr @f() {
  ret ptr @g
}
