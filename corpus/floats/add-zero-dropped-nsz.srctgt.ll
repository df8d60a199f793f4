; expect: correct
; With nsz the sum may be either zero.
define float @src(float %x) {
  %r = fadd nsz float %x, 0.0
  ret float %r
}

define float @tgt(float %x) {
  ret float %x
}
