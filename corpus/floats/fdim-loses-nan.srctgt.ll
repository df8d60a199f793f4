; expect: incorrect
; fdim of a NaN is a NaN.
declare double @fdim(double, double) memory(none) nounwind willreturn
define double @src(double noundef %x, double noundef %y) {
  %r = call double @fdim(double %x, double %y)
  ret double %r
}
define double @tgt(double noundef %x, double noundef %y) {
  %d = fsub double %x, %y
  %c = fcmp ogt double %x, %y
  %r = select i1 %c, double %d, double 0.0
  ret double %r
}
