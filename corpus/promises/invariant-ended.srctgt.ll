; expect: correct
; After the end, the bytes may change again.
define void @src(ptr %p) {
  store i32 2, ptr %p
  ret void
}

define void @tgt(ptr %p) {
  %i = call ptr @llvm.invariant.start.p0(i64 4, ptr %p)
  call void @llvm.invariant.end.p0(ptr %i, i64 4, ptr %p)
  store i32 2, ptr %p
  ret void
}

declare ptr @llvm.invariant.start.p0(i64, ptr)
declare void @llvm.invariant.end.p0(ptr, i64, ptr)
