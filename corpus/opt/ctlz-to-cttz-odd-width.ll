; expect: incorrect
; `ctlz(x & -x) ^ (width - 1)` becomes `cttz`, also where the width is no power of two.
; RUN: opt -passes=instcombine -S %s

define i3 @f(i3 %x) {
entry:
  %v1 = icmp eq i3 %x, 0
  %v2 = sub i3 0, %x
  %v3 = and i3 %v2, %x
  %v4 = call i3 @llvm.ctlz.i3(i3 %v3, i1 false)
  %v5 = xor i3 %v4, 2
  %v6 = select i1 %v1, i3 3, i3 %v5
  ret i3 %v6
}

declare i3 @llvm.ctlz.i3(i3, i1)
