; expect: incorrect
; A conversion to one bit becomes a comparison with -1.0, although -1.5 is also rounded to -1.
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 %s -o -

define i1 @fptosi_to_bit_compares(float %x) {
  %r = fptosi float %x to i1
  ret i1 %r
}
