; expect: incorrect
; `fneg ninf` of `x + -inf` becomes poison, though the sum may be a NaN.
; RUN: opt -passes=instcombine -S %s

target triple = "x86_64-unknown-linux-gnu"

define float @f(float %x) {
entry:
  %v1 = fadd float 0xFFF0000000000000, %x
  %v2 = fneg ninf nsz float %v1
  ret float %v2
}
