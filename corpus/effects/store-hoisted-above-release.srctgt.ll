; expect: correct
; An access may move into a critical section.
define void @src(ptr %p, ptr %q) {
  fence release
  store i32 2, ptr %p
  ret void
}

define void @tgt(ptr %p, ptr %q) {
  store i32 2, ptr %p
  fence release
  ret void
}
