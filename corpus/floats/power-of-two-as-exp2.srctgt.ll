; expect: correct
; The last digits may differ.
define float @src(float %x) {
  %r = call float @llvm.pow.f32(float 2.0, float %x)
  ret float %r
}

define float @tgt(float %x) {
  %r = call float @llvm.exp2.f32(float %x)
  ret float %r
}
