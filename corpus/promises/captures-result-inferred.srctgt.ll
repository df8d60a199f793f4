; expect: correct
; The pointer leaves through the result only.
; promise: value captures
define ptr @src(ptr %p) {
  ret ptr %p
}

define ptr @tgt(ptr returned captures(ret: address, provenance) %p) {
  ret ptr %p
}
