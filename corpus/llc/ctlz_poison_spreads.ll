; expect: incorrect
; The -1 that V_FFBH_U32 gives for one poison element is not masked, and reaches the other elements.
; RUN: llc -mtriple=amdgcn -mcpu=gfx600 %s -o -

define <4 x i8> @ctlz_poison_spreads(<4 x i8> %x) {
  %r = call <4 x i8> @llvm.ctlz.v4i8(<4 x i8> %x, i1 true)
  ret <4 x i8> %r
}

declare <4 x i8> @llvm.ctlz.v4i8(<4 x i8>, i1)
