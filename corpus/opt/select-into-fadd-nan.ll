; expect: incorrect
; `c ? x + y : x` becomes an addition of -0, which can change the bits of a NaN.
; @tgt is the output of opt -passes=instcombine in LLVM 16.

target triple = "x86_64-unknown-linux-gnu"

define float @src(float %x, float %y, i1 %c) {
entry:
  %v1 = fadd float %x, %y
  %v2 = select i1 %c, float %v1, float %x
  ret float %v2
}

define float @tgt(float %x, float %y, i1 %c) {
entry:
  %v1 = select i1 %c, float %y, float -0.000000e+00
  %v2 = fadd float %v1, %x
  ret float %v2
}
