; expect: incorrect
; Who acquires may not see the store.
; reason: below a release
define void @src(ptr %p, ptr %q) {
  store i32 2, ptr %p
  fence release
  ret void
}

define void @tgt(ptr %p, ptr %q) {
  fence release
  store i32 2, ptr %p
  ret void
}
