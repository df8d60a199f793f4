; expect: incorrect
; reason: errno
; The intrinsic never writes errno.
define float @src(float %x) {
  %r = call float @llvm.sqrt.f32(float %x)
  ret float %r
}

define float @tgt(float %x) {
  %r = call float @sqrtf(float %x)
  ret float %r
}

declare float @sqrtf(float)
