; expect: correct
; The inliner takes the call's dereferenceable_or_null to speak of the copy, which has only four bytes.
; RUN: opt -passes='cgscc(inline)' -S %s

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define void @h1(ptr byval(i32) %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 0, i1 false)
  ret void
}

define void @f(ptr %p) {
  call void @h1(ptr byval(i32) dereferenceable_or_null(8) %p)
  ret void
}
