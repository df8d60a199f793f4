define weak_odr i32 @f() {
  ret i32 0
}
