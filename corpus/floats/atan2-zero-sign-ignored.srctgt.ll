; expect: correct
; Under nsz a zero operand has either sign, although that turns the angle round.
declare double @atan2(double, double) memory(none) nounwind willreturn
define double @src(i1 noundef %c) {
  %x = select i1 %c, double 0.0, double -0.0
  %r = call nsz double @atan2(double 0.0, double %x)
  ret double %r
}
define double @tgt(i1 noundef %c) {
  ret double 0.0
}
