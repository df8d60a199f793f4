; expect: incorrect
; The guard of `ctlz(x)` goes, but the `nneg` that a `zext` of it has just gained stays.
; RUN: opt -passes=instcombine -S %s

define i8 @f(i2 %x) {
entry:
  %v1 = icmp eq i2 %x, 0
  %v2 = call i2 @llvm.ctlz.i2(i2 %x, i1 true)
  %v3 = zext i2 %v2 to i8
  %v4 = select i1 %v1, i8 2, i8 %v3
  ret i8 %v4
}

declare i2 @llvm.ctlz.i2(i2, i1)
