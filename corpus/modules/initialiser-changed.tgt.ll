@g = global { i8, i32 } { i8 1, i32 3 }
define i32 @f() {
  ret i32 0
}
