@g = external global i32, align 16
define i32 @f() {
  %v = load i32, ptr @g, align 16
  ret i32 %v
}
