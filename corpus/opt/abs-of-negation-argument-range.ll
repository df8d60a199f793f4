; expect: incorrect
; `abs(-x)` becomes `abs(x)`, and keeps the `range` of its argument.
; RUN: opt -passes=instcombine -S %s

define i8 @f(i8 %x) {
entry:
  %v1 = sub i8 0, %x
  %v2 = call i8 @llvm.abs.i8(i8 range(i8 1, 9) %v1, i1 false)
  ret i8 %v2
}

declare i8 @llvm.abs.i8(i8, i1)
