; expect: correct
; An alignment that is no power of two is allowed only with a null result.
define ptr @src() {
  %p = call ptr @reserve(i64 3, i64 6)
  ret ptr %p
}

define ptr @tgt() {
  ret ptr null
}

declare ptr @reserve(i64 allocalign, i64) allocsize(1) allockind("alloc,aligned")
