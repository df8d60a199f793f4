; expect: incorrect
; Subtracting -0 turns -0 into +0, but is folded into the source modifiers of the sum as if it changed nothing.
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 %s -o -

define float @negation_minus_negative_zero(float %x) {
  %negated = fneg float %x
  %difference = fsub float %negated, -0.0
  %r = fadd float %difference, %difference
  ret float %r
}
