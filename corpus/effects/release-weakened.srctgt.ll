; expect: incorrect
; Other threads rely on the ordering.
; reason: ordering
define void @src(ptr %p, ptr %q) {
  store atomic i32 1, ptr %q release, align 4
  ret void
}

define void @tgt(ptr %p, ptr %q) {
  store atomic i32 1, ptr %q monotonic, align 4
  ret void
}
