; expect: incorrect
; The guard of `ctlz(x)` goes, but the `range` of its argument stays.
; RUN: opt -passes=instcombine -S %s

define i16 @f(i8 %x) {
entry:
  %v1 = icmp ne i8 %x, 0
  %v2 = call i8 @llvm.ctlz.i8(i8 range(i8 1, -1) %x, i1 false)
  %v3 = zext i8 %v2 to i16
  %v4 = select i1 %v1, i16 %v3, i16 8
  ret i16 %v4
}

declare i8 @llvm.ctlz.i8(i8, i1)
