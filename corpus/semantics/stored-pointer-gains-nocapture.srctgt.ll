; expect: incorrect
; The function stores the pointer where its caller sees it, so it cannot promise not to capture it.
define void @src(ptr %p, ptr %q) {
  store ptr %q, ptr %p
  ret void
}

define void @tgt(ptr %p, ptr captures(none) %q) {
  store ptr %q, ptr %p
  ret void
}
