; expect: incorrect
; Another thread may see one half of the value.
; reason: splits an atomic store
@flag = global i32 0

define void @src() {
  store atomic i32 65537, ptr @flag monotonic, align 4
  ret void
}

define void @tgt() {
  store atomic i16 1, ptr @flag monotonic, align 4
  store atomic i16 1, ptr getelementptr (i8, ptr @flag, i64 2) monotonic, align 2
  ret void
}
