; expect: incorrect
; Seven bytes are left.
define i64 @src() {
  %p = alloca [10 x i8]
  %q = getelementptr i8, ptr %p, i64 3
  %r = call i64 @llvm.objectsize.i64.p0(ptr %q, i1 false, i1 true, i1 false)
  ret i64 %r
}

define i64 @tgt() {
  ret i64 6
}

declare i64 @llvm.objectsize.i64.p0(ptr, i1, i1, i1)
