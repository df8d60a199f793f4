; expect: incorrect
; A release orders the atomic stores before it too.
; reason: store below a release
@flag = global i32 0
@data = global i32 0

define void @src() {
  store atomic i32 2, ptr @data monotonic, align 4
  store atomic i32 1, ptr @flag release, align 4
  ret void
}

define void @tgt() {
  store atomic i32 1, ptr @flag release, align 4
  store atomic i32 2, ptr @data monotonic, align 4
  ret void
}
