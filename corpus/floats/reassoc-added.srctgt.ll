; expect: incorrect
; The target may add in another order.
define float @src(float %x, float %y, float %z) {
  %s = fadd float %x, %y
  %r = fadd float %s, %z
  ret float %r
}

define float @tgt(float %x, float %y, float %z) {
  %s = fadd reassoc float %x, %y
  %r = fadd reassoc float %s, %z
  ret float %r
}
