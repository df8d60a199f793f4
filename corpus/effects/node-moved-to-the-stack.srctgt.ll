; expect: incorrect
; The caller gets a pointer to an object that is gone.
declare nonnull ptr @_Znwm(i64)

define ptr @src() {
  %a = call ptr @_Znwm(i64 4)
  store i32 1, ptr %a
  ret ptr %a
}

define ptr @tgt() {
  %a = alloca [4 x i8], align 16
  store i32 1, ptr %a
  ret ptr %a
}
