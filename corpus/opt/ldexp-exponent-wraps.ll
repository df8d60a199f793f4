; expect: incorrect
; The exponents of two `ldexp` calls are added, and the sum wraps.
; @tgt is the output of opt -passes=instcombine in LLVM 19.

define float @src(float %x) {
entry:
  %v1 = call float @llvm.ldexp.f32.i32(float %x, i32 1)
  %v2 = call float @llvm.ldexp.f32.i32(float %v1, i32 2147483647)
  ret float %v2
}

define float @tgt(float %x) {
entry:
  %v2 = call float @llvm.ldexp.f32.i32(float %x, i32 -2147483648)
  ret float %v2
}

declare float @llvm.ldexp.f32.i32(float, i32)
