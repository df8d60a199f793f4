; expect: incorrect
; `freeze` moves to the operand of a call whose `nofpclass` can make poison.
; RUN: opt -passes=instcombine -S %s

target triple = "x86_64-unknown-linux-gnu"

define float @f(float %x) {
entry:
  %v1 = call nofpclass(ninf) float @llvm.roundeven.f32(float %x)
  %v2 = freeze float %v1
  ret float %v2
}

declare float @llvm.roundeven.f32(float)
