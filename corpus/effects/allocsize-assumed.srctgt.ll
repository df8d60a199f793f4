; expect: correct
; The result has that many bytes, or is null.
; promise: function allocsize
define ptr @src() {
  %p = call ptr @get(i64 16)
  ret ptr %p
}

define ptr @tgt() {
  %p = call dereferenceable_or_null(16) ptr @get(i64 16)
  ret ptr %p
}

declare ptr @get(i64) allocsize(0)
