; expect: incorrect
; `nnan` moves to a sign operand that can be NaN.
; @tgt is the output of opt -passes=instcombine in LLVM 19.

target triple = "x86_64-unknown-linux-gnu"

define float @src(float %x, float %y, float %z) {
entry:
  %v1 = call float @llvm.copysign.f32(float %y, float %z)
  %v2 = call nnan float @llvm.copysign.f32(float %x, float %v1)
  ret float %v2
}

define float @tgt(float %x, float %y, float %z) {
entry:
  %v2 = call nnan float @llvm.copysign.f32(float %x, float %z)
  ret float %v2
}

declare float @llvm.copysign.f32(float, float)
