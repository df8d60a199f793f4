@g = global i32 0, align 4
define i32 @f() {
  ret i32 0
}
