; expect: incorrect
; A `ret` of poison becomes `unreachable`, though the result is not `noundef`.
; RUN: opt -passes=attributor -S %s

define i8 @f(i8 %x) {
entry:
  %v1 = call i8 @llvm.ctlz.i8(i8 0, i1 true)
  %v2 = select i1 false, i8 %x, i8 %v1
  ret i8 %v2
}

declare i8 @llvm.ctlz.i8(i8, i1)
