; expect: correct
; The library is called wherever it would set errno.
define float @src(float %x) {
  %r = call float @sqrtf(float %x)
  ret float %r
}

define float @tgt(float %x) {
  %s = call float @llvm.sqrt.f32(float %x)
  %f = freeze float %x
  %c = fcmp olt float %f, 0.0
  br i1 %c, label %slow, label %fast
slow:
  %r = call float @sqrtf(float %x)
  ret float %r
fast:
  ret float %s
}

declare float @sqrtf(float)
