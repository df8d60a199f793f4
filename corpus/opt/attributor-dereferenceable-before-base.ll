; expect: incorrect
; A result at a negative offset from an accessed pointer becomes `dereferenceable_or_null`.
; RUN: opt -passes=attributor -S %s

define ptr @f(ptr %p, i8 %x) {
entry:
  store i8 %x, ptr %p, align 1
  %v1 = getelementptr i8, ptr %p, i8 -1
  ret ptr %v1
}
