; expect: incorrect
; `fshl(0, x, c)` becomes a shift by the whole width in a lane where `c` is 0.
; RUN: opt -passes=instcombine -S %s

target triple = "x86_64-unknown-linux-gnu"

define <2 x i8> @f(<2 x i8> %x) {
entry:
  %v1 = call <2 x i8> @llvm.fshl.v2i8(<2 x i8> <i8 0, i8 0>, <2 x i8> %x, <2 x i8> <i8 1, i8 0>)
  ret <2 x i8> %v1
}

declare <2 x i8> @llvm.fshl.v2i8(<2 x i8>, <2 x i8>, <2 x i8>)
