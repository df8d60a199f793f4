; expect: incorrect
; The object has the alignment that was asked for, and no more.
declare ptr @_ZnwmSt11align_val_t(i64, i64)
define ptr @src() {
  %p = call ptr @_ZnwmSt11align_val_t(i64 64, i64 32)
  store i32 1, ptr %p, align 32
  ret ptr %p
}
define ptr @tgt() {
  %p = call ptr @_ZnwmSt11align_val_t(i64 64, i64 32)
  store i32 1, ptr %p, align 64
  ret ptr %p
}
