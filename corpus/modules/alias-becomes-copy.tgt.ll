@g = global i32 0
@a = global i32 0
define i32 @f() {
  ret i32 0
}
