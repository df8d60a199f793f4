; expect: incorrect
; Two calls of `ldexp` are joined, and the `ninf` of the inner one covers both.
; RUN: opt -passes=instcombine -S %s

target triple = "x86_64-unknown-linux-gnu"

define float @f(float %x, i8 %y) {
entry:
  %v1 = and i8 %y, 1
  %v2 = call ninf float @llvm.ldexp.f32.i8(float %x, i8 %v1)
  %v3 = call float @llvm.ldexp.f32.i8(float %v2, i8 %v1)
  ret float %v3
}

declare float @llvm.ldexp.f32.i8(float, i8)
