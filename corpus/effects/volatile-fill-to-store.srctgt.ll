; expect: correct
; LangRef leaves open which accesses a volatile fill makes.
define void @src(ptr %p, ptr %q) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 true)
  ret void
}

define void @tgt(ptr %p, ptr %q) {
  store volatile i32 0, ptr %p, align 1
  ret void
}
