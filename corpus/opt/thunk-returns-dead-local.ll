; expect: correct
; A callee that returns its own local breaks `dereferenceable_or_null`, before the thunk does.
; RUN: opt -passes='mergefunc' -S %s

define dereferenceable_or_null(4) ptr @h0(ptr dereferenceable_or_null(4) %p, i8 %x) {
entry:
  %v1 = alloca [2 x i32], align 8
  ret ptr %v1
}

define dereferenceable_or_null(4) ptr @h1(ptr dereferenceable_or_null(4) %p, i8 %x) {
entry:
  %v1 = alloca [2 x i32], align 8
  ret ptr %v1
}

define ptr @f(ptr %p, i1 %c, i8 %x, ptr %q) {
entry:
  %v1 = select i1 %c, ptr @h1, ptr %q
  %v2 = call ptr %v1(ptr %p, i8 %x)
  ret ptr %v2
}
