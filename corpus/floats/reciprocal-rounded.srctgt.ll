; expect: correct
; The quotient may be exact where the reciprocal is not.
define float @src(float %x) {
  %r = fdiv arcp float %x, 7.0
  ret float %r
}

define float @tgt(float %x) {
  %r = fmul arcp float %x, 0x3FC24924A0000000
  ret float %r
}
