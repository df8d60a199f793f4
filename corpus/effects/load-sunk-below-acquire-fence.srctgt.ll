; expect: incorrect
; An acquire fence synchronises through the atomic load that precedes it.
; reason: below an acquire fence
@flag = global i32 0

define i32 @src() {
  %v = load atomic i32, ptr @flag monotonic, align 4
  fence acquire
  ret i32 %v
}

define i32 @tgt() {
  fence acquire
  %v = load atomic i32, ptr @flag monotonic, align 4
  ret i32 %v
}
