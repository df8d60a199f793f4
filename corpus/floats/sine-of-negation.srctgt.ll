; expect: correct
; No fault rests on the last digits of a libm function.
define float @src(float %x) {
  %n = fneg float %x
  %r = call float @sinf(float %n)
  ret float %r
}

define float @tgt(float %x) {
  %s = call float @llvm.sin.f32(float %x)
  %r = fneg float %s
  ret float %r
}

declare float @sinf(float) memory(none)
declare float @llvm.sin.f32(float)
