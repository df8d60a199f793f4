; expect: incorrect
; An acquire orders the atomic loads after it too.
; reason: above an acquire
@flag = global i32 0
@data = global i32 0

define i32 @src() {
  %f = load atomic i32, ptr @flag acquire, align 4
  %v = load atomic i32, ptr @data monotonic, align 4
  ret i32 %v
}

define i32 @tgt() {
  %v = load atomic i32, ptr @data monotonic, align 4
  %f = load atomic i32, ptr @flag acquire, align 4
  ret i32 %v
}
