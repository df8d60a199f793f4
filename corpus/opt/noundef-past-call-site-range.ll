; expect: incorrect
; A result gets the `noundef` of a callee, though the `range` of the call makes it poison.
; RUN: opt -passes=function-attrs -S %s

define i8 @h0() {
entry:
  ret i8 0
}

define i8 @f() {
entry:
  %v1 = call range(i8 1, 0) i8 @h0()
  ret i8 %v1
}
