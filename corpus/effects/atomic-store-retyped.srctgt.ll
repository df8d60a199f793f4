; expect: correct
; The store has another type of the same size.
@flag = global i32 0

define void @src() {
  store atomic float 0.0, ptr @flag monotonic, align 4
  ret void
}

define void @tgt() {
  store atomic i32 0, ptr @flag monotonic, align 4
  ret void
}
