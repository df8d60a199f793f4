; expect: correct
; C does not say which zero fmin returns.
define float @src(float %x, float %y) {
  %r = call float @fminf(float %x, float %y)
  ret float %r
}

define float @tgt(float %x, float %y) {
  %r = call nsz float @llvm.minnum.f32(float %x, float %y)
  ret float %r
}

declare float @fminf(float, float)
declare float @llvm.minnum.f32(float, float)
