; expect: correct
; The forms of new and delete with an alignment allocate and free as the plain ones do.
declare ptr @_ZnwmSt11align_val_t(i64, i64)
declare void @_ZdlPvmSt11align_val_t(ptr, i64, i64)
define i32 @src(i32 %x) {
  %p = call ptr @_ZnwmSt11align_val_t(i64 64, i64 64)
  store i32 %x, ptr %p, align 64
  %v = load i32, ptr %p
  call void @_ZdlPvmSt11align_val_t(ptr %p, i64 64, i64 64)
  ret i32 %v
}
define i32 @tgt(i32 %x) {
  ret i32 %x
}
