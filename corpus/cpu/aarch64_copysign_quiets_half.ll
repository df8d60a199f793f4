; expect: incorrect
; copysign may change only the sign, but the half goes through a float, which quiets a signalling NaN.
; RUN: llc -mtriple=aarch64-linux-gnu < %s
define half @f(half %x, half %y) {
  %r = call half @llvm.copysign.f16(half %x, half %y)
  ret half %r
}

declare half @llvm.copysign.f16(half, half)
