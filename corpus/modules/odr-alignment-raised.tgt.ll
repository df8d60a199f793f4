@g = linkonce_odr global i32 0, align 16
define i32 @f() {
  %v = load i32, ptr @g
  ret i32 %v
}
