; expect: incorrect
; The sign of each product is to come from a shift by 63. The amount is made by movi as 255.
; RUN: llc -mtriple=aarch64-linux-gnu -global-isel < %s
define <4 x i1> @f(<4 x i64> %x, <4 x i64> %y) {
  %product = call { <4 x i64>, <4 x i1> } @llvm.smul.with.overflow.v4i64(<4 x i64> %x, <4 x i64> %y)
  %r = extractvalue { <4 x i64>, <4 x i1> } %product, 1
  ret <4 x i1> %r
}
