; expect: incorrect
; A poison lane in the amount spoils the lane beside it.
; RUN: llc -mtriple=x86_64-linux-gnu < %s
define <2 x i8> @f(<2 x i8> %x, <2 x i8> %y) {
entry:
  %v1 = call <2 x i8> @llvm.fshl.v2i8(<2 x i8> %y, <2 x i8> %x, <2 x i8> <i8 0, i8 poison>)
  ret <2 x i8> %v1
}

declare <2 x i8> @llvm.fshl.v2i8(<2 x i8>, <2 x i8>, <2 x i8>)
