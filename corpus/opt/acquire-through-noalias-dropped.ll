; expect: correct
; No other thread writes what the callee loads, so the load orders nothing.
; RUN: opt -passes='default<O2>' -S %s

define ptr @h1(ptr noalias %p) noinline {
entry:
  %v1 = load atomic i8, ptr %p seq_cst, align 1
  ret ptr %p
}

define ptr @f(ptr %p) {
entry:
  %v1 = call ptr @h1(ptr %p)
  ret ptr %v1
}
