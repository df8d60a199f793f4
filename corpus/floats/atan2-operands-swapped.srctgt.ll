; expect: incorrect
; On the axes, the angle is zero, or half or a quarter of a turn.
declare double @atan2(double, double) memory(none) nounwind willreturn
define double @src(double %y, double %x) {
  %r = call double @atan2(double %y, double %x)
  ret double %r
}
define double @tgt(double %y, double %x) {
  %r = call double @atan2(double %x, double %y)
  ret double %r
}
