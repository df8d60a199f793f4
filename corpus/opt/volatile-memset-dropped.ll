; expect: incorrect
; A volatile `memset` goes, because a `memcpy` overwrites it.
; RUN: opt -passes=memcpyopt -S %s

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @f(ptr noalias %p, ptr %q) {
entry:
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 1, i1 true)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 1, i1 false)
  ret void
}
