; expect: incorrect
; A `memmove` after a `memset` goes, though it reads past what was set.
; RUN: opt -passes=memcpyopt -S %s

target triple = "x86_64-unknown-linux-gnu"

define ptr @f(ptr %p, i8 %x) {
entry:
  call void @llvm.memset.p0.i64(ptr %p, i8 %x, i64 2, i1 false)
  %v1 = getelementptr i8, ptr %p, i64 1
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %v1, i64 2, i1 false)
  ret ptr %v1
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
