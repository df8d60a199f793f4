; expect: incorrect
; The guard of `smin(x, 0)` goes, but the `range` of the call stays.
; RUN: opt -passes=instcombine -S %s

target triple = "x86_64-unknown-linux-gnu"

define i8 @f(i8 %x) {
entry:
  %v1 = icmp eq i8 %x, 0
  %v2 = call range(i8 8, -128) i8 @llvm.smin.i8(i8 %x, i8 0)
  %v3 = select i1 %v1, i8 0, i8 %v2
  ret i8 %v3
}

declare i8 @llvm.smin.i8(i8, i8)
