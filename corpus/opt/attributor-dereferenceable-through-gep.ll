; expect: incorrect
; An access at a variable offset makes the base `dereferenceable`.
; RUN: opt -passes=attributor -S %s

define ptr @f(ptr %p, i8 %x, ptr %q, i8 %y) {
entry:
  %v1 = getelementptr i8, ptr %p, i8 %y
  store i8 %x, ptr %v1, align 1
  call void @llvm.memmove.p0.p0.i64(ptr %v1, ptr %q, i64 0, i1 false)
  ret ptr %v1
}

declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
