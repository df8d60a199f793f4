; expect: incorrect
; Their special values agree, but no library has them equal at 2.
define float @src(float %x) {
  %r = call float @llvm.log2.f32(float %x)
  ret float %r
}

define float @tgt(float %x) {
  %r = call float @llvm.log.f32(float %x)
  ret float %r
}
