; expect: correct
; Nothing synchronises through a plain store.
@flag = global i32 0

define void @src() {
  fence release
  store i32 1, ptr @flag, align 4
  ret void
}

define void @tgt() {
  store i32 1, ptr @flag, align 4
  fence release
  ret void
}
