; expect: incorrect
; A select becomes V_MIN_F32, which prefers -0 to 0.
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 %s -o -

define float @select_as_min_of_zeros(float %x) {
  %negative = fcmp olt float %x, 0.0
  %r = select i1 %negative, float %x, float 0.0
  ret float %r
}
