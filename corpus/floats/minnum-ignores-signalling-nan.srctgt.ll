; expect: correct
; minnum may treat a signalling NaN as a quiet one, and order the zeros.
define float @src(float %x, float %y) {
  %r = call float @llvm.minnum.f32(float %x, float %y)
  ret float %r
}

define float @tgt(float %x, float %y) {
  %r = call float @llvm.minimumnum.f32(float %x, float %y)
  ret float %r
}

declare float @llvm.minnum.f32(float, float)
declare float @llvm.minimumnum.f32(float, float)
