@g = constant [2 x i32] [i32 5, i32 0]
define i32 @f() {
  ret i32 5
}
