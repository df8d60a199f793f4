; expect: incorrect
; A release fence synchronises through the atomic store that follows it.
; reason: above a release fence
@flag = global i32 0

define void @src() {
  fence release
  store atomic i32 1, ptr @flag monotonic, align 4
  ret void
}

define void @tgt() {
  store atomic i32 1, ptr @flag monotonic, align 4
  fence release
  ret void
}
