; expect: correct
; The stack is gone when the caller gets the pointer.
define ptr @src() {
  %a = alloca i8
  ret ptr %a
}

define ptr @tgt() {
  ret ptr poison
}
