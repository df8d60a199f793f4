@g = global i32 1, align 4
define i32 @f() {
  ret i32 0
}
