; expect: incorrect
; The caller sees the object.
declare ptr @_Znwm(i64)

define ptr @src() {
  %p = call ptr @_Znwm(i64 1)
  store i8 1, ptr %p
  ret ptr %p
}

define ptr @tgt() {
  %p = call ptr @_Znwm(i64 1)
  store i8 2, ptr %p
  ret ptr %p
}
