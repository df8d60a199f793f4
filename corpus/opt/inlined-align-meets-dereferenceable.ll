; expect: incorrect
; The `align` of a call goes to an inner one whose result is `dereferenceable`, which allows no poison.
; RUN: opt -passes='cgscc(inline)' -S %s

declare dereferenceable(8) ptr @unknown0()

define ptr @h0() {
entry:
  %v1 = call ptr @unknown0()
  ret ptr %v1
}

define ptr @f() {
entry:
  %v1 = call align 4 ptr @h0()
  ret ptr %v1
}
