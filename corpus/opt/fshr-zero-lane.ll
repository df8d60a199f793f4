; expect: incorrect
; `fshr` by a vector becomes `fshl`, though a lane of 0 selects the other operand.
; @tgt is the output of opt -passes=instcombine in LLVM 16.

target triple = "x86_64-unknown-linux-gnu"

define <2 x i8> @src(<2 x i8> %x, <2 x i8> %y) {
entry:
  %v1 = call <2 x i8> @llvm.fshr.v2i8(<2 x i8> %y, <2 x i8> %x, <2 x i8> <i8 1, i8 0>)
  ret <2 x i8> %v1
}

define <2 x i8> @tgt(<2 x i8> %x, <2 x i8> %y) {
entry:
  %v1 = call <2 x i8> @llvm.fshl.v2i8(<2 x i8> %y, <2 x i8> %x, <2 x i8> <i8 7, i8 0>)
  ret <2 x i8> %v1
}

declare <2 x i8> @llvm.fshr.v2i8(<2 x i8>, <2 x i8>, <2 x i8>)

declare <2 x i8> @llvm.fshl.v2i8(<2 x i8>, <2 x i8>, <2 x i8>) #0

attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
