; expect: incorrect
; The definition may have more than four bytes.
@g = external global i32
define i32 @src() {
  %p = getelementptr i8, ptr @g, i64 4
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt() {
  ret i32 0
}
