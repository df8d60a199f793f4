; expect: incorrect
; Nothing orders the last two stores.
; reason: fence
define void @src(ptr %p, ptr %q) {
  fence release
  store i32 2, ptr %p
  fence release
  store atomic i32 1, ptr %q monotonic, align 4
  ret void
}

define void @tgt(ptr %p, ptr %q) {
  fence release
  store i32 2, ptr %p
  store atomic i32 1, ptr %q monotonic, align 4
  ret void
}
