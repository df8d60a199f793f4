; expect: incorrect
; Two arguments of an intrinsic change places, and their attributes do not.
; RUN: opt -passes=instcombine -S %s

target triple = "x86_64-unknown-linux-gnu"

define float @f(float %x, float %y) {
entry:
  %v1 = call float @llvm.fmuladd.f32(float noundef 0.000000e+00, float %y, float %x)
  ret float %v1
}

declare float @llvm.fmuladd.f32(float, float, float)
