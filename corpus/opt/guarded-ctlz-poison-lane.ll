; expect: incorrect
; The guard of `ctlz(~x)` goes, though the `xor` has a poison lane.
; RUN: opt -passes=instcombine -S %s

define <2 x i8> @f(<2 x i8> %x) {
entry:
  %v1 = icmp eq <2 x i8> %x, <i8 -1, i8 -1>
  %v2 = xor <2 x i8> %x, <i8 -1, i8 poison>
  %v3 = call <2 x i8> @llvm.ctlz.v2i8(<2 x i8> %v2, i1 false)
  %v4 = select <2 x i1> %v1, <2 x i8> <i8 8, i8 8>, <2 x i8> %v3
  ret <2 x i8> %v4
}

declare <2 x i8> @llvm.ctlz.v2i8(<2 x i8>, i1)
