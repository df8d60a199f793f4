; expect: correct
; This is the power for every special value too.
define float @src(float %x) {
  %r = call float @llvm.pow.f32(float %x, float 0.5)
  ret float %r
}

define float @tgt(float %x) {
  %s = call float @llvm.sqrt.f32(float %x)
  %a = call float @llvm.fabs.f32(float %s)
  %c = fcmp oeq float %x, 0xFFF0000000000000
  %r = select i1 %c, float 0x7FF0000000000000, float %a
  ret float %r
}
