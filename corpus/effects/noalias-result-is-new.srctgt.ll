; expect: correct
; The result comes from malloc.
define ptr @src() {
  %p = call ptr @malloc(i64 4)
  ret ptr %p
}

define noalias ptr @tgt() {
  %p = call ptr @malloc(i64 4)
  ret ptr %p
}

declare ptr @malloc(i64)
