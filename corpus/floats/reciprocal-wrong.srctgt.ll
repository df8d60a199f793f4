; expect: incorrect
; The reciprocal of a power of two is exact.
define float @src(float %x) {
  %r = fdiv arcp float %x, 4.0
  ret float %r
}

define float @tgt(float %x) {
  %r = fmul arcp float %x, 0.5
  ret float %r
}
