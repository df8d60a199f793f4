; expect: correct
; fdim is the difference where that is positive, and zero otherwise.
declare double @fdim(double, double) memory(none) nounwind willreturn
define double @src(double noundef %x, double noundef %y) {
  %r = call double @fdim(double %x, double %y)
  ret double %r
}
define double @tgt(double noundef %x, double noundef %y) {
  %d = fsub double %x, %y
  %c = fcmp ugt double %x, %y
  %r = select i1 %c, double %d, double 0.0
  ret double %r
}
