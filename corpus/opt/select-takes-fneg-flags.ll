; expect: incorrect
; A `select` takes the `ninf` of the `fneg` in one arm.
; @tgt is the output of opt -passes=instcombine in LLVM 19.

define float @src(float %x) {
entry:
  %v1 = fcmp oeq float %x, 0.000000e+00
  %v2 = fneg ninf float %x
  %v3 = select i1 %v1, float %v2, float %x
  ret float %v3
}

define float @tgt(float %x) {
entry:
  %v1 = fcmp oeq float %x, 0.000000e+00
  %v2 = fneg ninf float %x
  %v3 = select ninf i1 %v1, float %v2, float %x
  ret float %v3
}
