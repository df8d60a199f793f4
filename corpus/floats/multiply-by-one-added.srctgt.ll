; expect: incorrect
; Arithmetic may change the sign and payload of a NaN.
define float @src(float %x) {
  ret float %x
}

define float @tgt(float %x) {
  %r = fmul float %x, 1.0
  ret float %r
}
