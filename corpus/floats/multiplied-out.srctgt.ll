; expect: correct
; The result is exact, but its zero has the other sign.
define float @src(float %x) {
  %a = fadd reassoc float %x, 1.0
  %r = fmul reassoc float %a, -2.0
  ret float %r
}

define float @tgt(float %x) {
  %a = fmul reassoc float %x, -2.0
  %r = fadd reassoc float %a, -2.0
  ret float %r
}
