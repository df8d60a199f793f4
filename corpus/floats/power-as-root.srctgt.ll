; expect: incorrect
; C fixes pow(-0, 0.5) as +0, and pow(-infinity, 0.5) as infinity.
define float @src(float %x) {
  %r = call float @llvm.pow.f32(float %x, float 0.5)
  ret float %r
}

define float @tgt(float %x) {
  %r = call float @llvm.sqrt.f32(float %x)
  ret float %r
}
