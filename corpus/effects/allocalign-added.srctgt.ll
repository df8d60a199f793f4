; expect: incorrect
; The result may have any alignment.
; promise: value allocalign
define ptr @src() {
  %p = call ptr @get(i64 16)
  ret ptr %p
}

define ptr @tgt() {
  %p = call ptr @get(i64 allocalign 16)
  ret ptr %p
}

declare ptr @get(i64)
