; expect: incorrect
; Two calls of `ldexp` are joined, and the sum of their exponents wraps.
; RUN: opt -passes=instcombine -S %s

target triple = "x86_64-unknown-linux-gnu"

define float @f(float %x) {
entry:
  %v1 = call float @llvm.ldexp.f32.i32(float %x, i32 -256)
  %v2 = call float @llvm.ldexp.f32.i32(float %v1, i32 -2147483648)
  ret float %v2
}

declare float @llvm.ldexp.f32.i32(float, i32)
