; expect: incorrect
; The select is taken for its first operand, although a NaN fails the ordered comparison.
; RUN: llc -mtriple=amdgcn -mcpu=gfx1200 %s -o -

define float @select_of_unequal_keeps_nan(float %x) {
  %differs = fcmp one float %x, 384472384.0
  %r = select i1 %differs, float %x, float 384472384.0
  ret float %r
}
