; expect: incorrect
; A pointer that is copied in parts is whole again, so the source is defined and the wrong value shows.
define i8 @src(ptr %p) {
  %from = alloca ptr
  %to = alloca ptr
  store ptr %p, ptr %from
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 3, i1 false)
  %from.rest = getelementptr i8, ptr %from, i64 3
  %to.rest = getelementptr i8, ptr %to, i64 3
  call void @llvm.memcpy.p0.p0.i64(ptr %to.rest, ptr %from.rest, i64 5, i1 false)
  %q = load ptr, ptr %to
  %v = load i8, ptr %q
  ret i8 %v
}

define i8 @tgt(ptr %p) {
  ret i8 0
}
