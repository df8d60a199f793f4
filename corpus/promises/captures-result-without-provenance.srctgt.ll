; expect: incorrect
; The caller can no longer use the result.
; promise: value captures
define ptr @src(ptr %p) {
  ret ptr %p
}

define ptr @tgt(ptr captures(address) %p) {
  ret ptr %p
}
