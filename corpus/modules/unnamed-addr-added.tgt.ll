@g = unnamed_addr constant i32 1
define i32 @f() {
  ret i32 0
}
