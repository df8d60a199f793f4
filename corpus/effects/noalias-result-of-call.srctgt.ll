; expect: incorrect
; The callee may return memory that others know.
; reason: noalias result
define ptr @src() {
  %p = call ptr @get(i64 16)
  ret ptr %p
}

define ptr @tgt() {
  %p = call noalias ptr @get(i64 16)
  ret ptr %p
}

declare ptr @get(i64)
