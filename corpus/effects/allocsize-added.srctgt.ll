; expect: incorrect
; The result may be smaller.
; promise: function allocsize
define ptr @src() {
  %p = call ptr @get(i64 16)
  ret ptr %p
}

define ptr @tgt() {
  %p = call ptr @get(i64 16) allocsize(0)
  ret ptr %p
}

declare ptr @get(i64)
