; expect: incorrect
; A returned `alloca` makes the result `dereferenceable`.
; RUN: opt -passes=attributor -S %s

define ptr @f() {
entry:
  %v0 = alloca [2 x i32], align 1
  ret ptr %v0
}
