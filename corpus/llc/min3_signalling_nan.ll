; expect: incorrect
; V_MIN3_F32 gets operands that were not quieted, and so returns a NaN where minimumnum must return a number.
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 %s -o -

define float @min3_signalling_nan(float %x, float %y, float %z) {
  %m = call float @llvm.minimumnum.f32(float %x, float %y)
  %r = call float @llvm.minimumnum.f32(float %m, float %z)
  ret float %r
}

declare float @llvm.minimumnum.f32(float, float)
