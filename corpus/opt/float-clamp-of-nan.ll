; expect: incorrect
; A clamp whose outer comparison is unordered gives the other bound for a NaN.
; RUN: opt -passes=instcombine -S %s

target triple = "x86_64-unknown-linux-gnu"

define float @f(float %x) {
entry:
  %v1 = fcmp ule float %x, 1.000000e+00
  %v2 = fcmp olt float %x, 0x7FF0000000000000
  %v3 = select i1 %v2, float %x, float 0x7FF0000000000000
  %v4 = select nnan i1 %v1, float 1.000000e+00, float %v3
  ret float %v4
}
