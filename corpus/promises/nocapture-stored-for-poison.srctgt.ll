; expect: incorrect
; Any value may stand for poison, but not a pointer that may not be captured.
; reason: captures a pointer
define void @src(ptr captures(none) %p, ptr %slot) {
  store i8 0, ptr %p
  store ptr poison, ptr %slot
  ret void
}

define void @tgt(ptr captures(none) %p, ptr %slot) {
  store i8 0, ptr %p
  store ptr %p, ptr %slot
  ret void
}
