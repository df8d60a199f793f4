; expect: correct
; How a volatile copy accesses memory is left open.
define void @src(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 1, i1 true)
  ret void
}

define void @tgt(ptr %p, ptr %q) {
  %v = load volatile i8, ptr %q
  store volatile i8 %v, ptr %p
  ret void
}
