; expect: incorrect
; No order of evaluation makes 3 and 4 into 8.
define float @src(float %x) {
  %a = fadd fast float %x, 3.0
  %r = fadd fast float %a, 4.0
  ret float %r
}

define float @tgt(float %x) {
  %r = fadd fast float %x, 8.0
  ret float %r
}
