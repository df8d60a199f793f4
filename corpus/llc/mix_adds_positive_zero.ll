; expect: incorrect
; A truncated product becomes V_FMA_MIXLO_F16 with an addend of +0, which turns -0 into +0.
; RUN: llc -mtriple=amdgcn -mcpu=gfx1100 %s -o -

define half @mix_adds_positive_zero(float %x, float %y) {
  %p = fmul float %x, %y
  %r = fptrunc float %p to half
  ret half %r
}
