; expect: incorrect
; A negative constant exponent of a narrow type is read as unsigned.
; RUN: opt -passes=instcombine -S %s

target triple = "x86_64-unknown-linux-gnu"

define float @f(float %x) {
entry:
  %v1 = call float @llvm.ldexp.f32.i2(float %x, i2 -1)
  ret float %v1
}

declare float @llvm.ldexp.f32.i2(float, i2)
