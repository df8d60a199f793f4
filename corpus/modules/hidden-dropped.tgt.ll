define dso_local i32 @f() {
  ret i32 0
}
