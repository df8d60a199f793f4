; expect: incorrect
; The `nonnull` of a call without `noundef` goes to the parameter that it is given.
; RUN: opt -passes=attributor -S %s

define ptr @f(ptr %a0) {
entry:
  call void @any.isVoid.p0(ptr nonnull %a0)
  ret ptr %a0
}

declare void @any.isVoid.p0(ptr)
