; expect: incorrect
; fneg may change only the sign, but V_PK_ADD_F32 also quiets a signalling NaN.
; RUN: llc -mtriple=amdgcn -mcpu=gfx950 %s -o -

define <2 x float> @fneg_by_packed_add(<2 x float> %x) {
  %r = fneg <2 x float> %x
  ret <2 x float> %r
}
