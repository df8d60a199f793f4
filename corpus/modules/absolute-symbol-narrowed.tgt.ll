@g = external global i8, !absolute_symbol !0
!0 = !{i64 0, i64 128}
define ptr @f() {
  ret ptr @g
}
