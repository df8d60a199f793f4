; expect: incorrect
; The target stores the pointer that it says it does not capture.
define void @src(ptr %p, ptr %q) {
  store ptr %p, ptr %q
  ret void
}

define void @tgt(ptr captures(none) %p, ptr %q) {
  store ptr %p, ptr %q
  ret void
}
