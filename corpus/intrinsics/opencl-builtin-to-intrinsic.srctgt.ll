; expect: correct
; AMDGPU's passes know OpenCL's maths functions by their mangled names.
define float @src(float %x) {
  %r = call float @_Z5floorf(float %x)
  ret float %r
}

define float @tgt(float %x) {
  %r = call float @llvm.floor.f32(float %x)
  ret float %r
}

declare float @_Z5floorf(float)
declare float @llvm.floor.f32(float)
