; expect: correct
; The plain load comes from the copy, and the unused atomic one may go.
define void @src(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 1, i1 false)
  %unused = load atomic i8, ptr %q unordered, align 1
  ret void
}

define void @tgt(ptr %p, ptr %q) {
  %v = load i8, ptr %q
  store i8 %v, ptr %p
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
