@g = global [5000 x i8] undef
define i32 @f() {
  ret i32 0
}
