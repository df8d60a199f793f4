; expect: incorrect
; Going through float rounds twice.
define half @src(double nofpclass(nan) %x) {
  %r = fptrunc double %x to half
  ret half %r
}

define half @tgt(double nofpclass(nan) %x) {
  %f = fptrunc double %x to float
  %r = fptrunc float %f to half
  ret half %r
}
