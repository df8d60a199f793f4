; expect: correct
; Fewer fences precede the store, but only because two have merged.
define void @src(ptr %p) {
  fence release
  fence release
  store atomic i32 1, ptr %p monotonic, align 4
  fence release
  ret void
}

define void @tgt(ptr %p) {
  fence release
  store atomic i32 1, ptr %p monotonic, align 4
  fence release
  ret void
}
