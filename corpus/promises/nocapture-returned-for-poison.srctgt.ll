; expect: incorrect
; Any value may stand for poison, but not a pointer that may not be captured.
; reason: captures a pointer
define ptr @src(ptr captures(none) %p) {
  ret ptr poison
}

define ptr @tgt(ptr captures(none) %p) {
  ret ptr %p
}
