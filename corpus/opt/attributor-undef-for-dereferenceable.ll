; expect: incorrect
; An unused argument becomes `undef`, and keeps its `dereferenceable_or_null`.
; RUN: opt -passes=attributor -S %s

declare ptr @unknown1()

define ptr @h0(ptr %a0) {
entry:
  %v1 = call ptr @unknown1()
  ret ptr %v1
}

define ptr @f(ptr %a1) {
entry:
  %v0 = call ptr @h0(ptr dereferenceable_or_null(4) %a1)
  ret ptr %v0
}
