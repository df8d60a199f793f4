; expect: incorrect
; minimum returns a NaN where minnum returns the other operand.
define float @src(float %x, float %y) {
  %r = call float @llvm.minimum.f32(float %x, float %y)
  ret float %r
}

define float @tgt(float %x, float %y) {
  %r = call float @llvm.minnum.f32(float %x, float %y)
  ret float %r
}

declare float @llvm.minimum.f32(float, float)
declare float @llvm.minnum.f32(float, float)
