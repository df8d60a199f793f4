; expect: incorrect
; The `ninf` of an `fneg` moves to the factors.
; RUN: opt -passes=instcombine -S %s

target triple = "x86_64-unknown-linux-gnu"

define float @f(float %x, float %y) {
entry:
  %v1 = fmul float %y, %x
  %v2 = fneg ninf float %v1
  ret float %v2
}
