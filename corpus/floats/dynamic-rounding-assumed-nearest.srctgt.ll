; expect: incorrect
; The rounding mode is an input.
define float @src(float nofpclass(nan) %x) strictfp {
  %r = call float @llvm.experimental.constrained.fadd.f32(float %x, float 1.0, metadata !"round.dynamic", metadata !"fpexcept.ignore")
  ret float %r
}

define float @tgt(float nofpclass(nan) %x) strictfp {
  %r = call float @llvm.experimental.constrained.fadd.f32(float %x, float 1.0, metadata !"round.tonearest", metadata !"fpexcept.ignore")
  ret float %r
}

declare float @llvm.experimental.constrained.fadd.f32(float, float, metadata, metadata)
