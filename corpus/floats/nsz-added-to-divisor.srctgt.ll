; expect: incorrect
; The sign of a zero divisor picks the infinity.
define float @src(float nofpclass(nan) %x) {
  %r = fdiv float 1.0, %x
  ret float %r
}

define float @tgt(float nofpclass(nan) %x) {
  %r = fdiv nsz float 1.0, %x
  ret float %r
}
