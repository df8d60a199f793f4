; expect: incorrect
; The expansion of a wide sitofp lets the exponent run into the sign instead of giving infinity.
; All back ends share that code: x86-64 has the fault too.
; RUN: llc -mtriple=amdgcn -mcpu=gfx600 %s -o -

define float @sitofp_exponent_overflows(i256 %x) {
  %r = sitofp i256 %x to float
  ret float %r
}
