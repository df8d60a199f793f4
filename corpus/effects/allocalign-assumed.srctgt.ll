; expect: correct
; The result has that alignment.
; promise: value allocalign
define ptr @src() {
  %p = call ptr @get(i64 allocalign 16)
  ret ptr %p
}

define ptr @tgt() {
  %p = call align 16 ptr @get(i64 16)
  ret ptr %p
}

declare ptr @get(i64)
