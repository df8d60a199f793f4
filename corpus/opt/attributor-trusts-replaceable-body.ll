; expect: incorrect
; A caller gets the `align` that follows from the body of a `linkonce` callee.
; RUN: opt -passes=attributor -S %s

define linkonce ptr @h0(ptr %a0) {
entry:
  %v2 = load ptr, ptr %a0, align 4
  ret ptr %v2
}

define ptr @f(ptr %a2) {
entry:
  %v0 = call ptr @h0(ptr %a2)
  ret ptr %v0
}
