; expect: incorrect
; The sign of a double is taken from bit 47, not bit 63.
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 %s -o -

define <2 x half> @copysign_of_truncated_pair(<2 x double> %x, <2 x half> %y) {
  %t = fptrunc <2 x double> %x to <2 x half>
  %r = call <2 x half> @llvm.copysign.v2f16(<2 x half> %y, <2 x half> %t)
  ret <2 x half> %r
}

declare <2 x half> @llvm.copysign.v2f16(<2 x half>, <2 x half>)
