; expect: incorrect
; The caller has that pointer already.
; reason: noalias result
define ptr @src(ptr %p) {
  ret ptr %p
}

define noalias ptr @tgt(ptr %p) {
  ret ptr %p
}
