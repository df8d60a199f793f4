@g = internal global i32 0
define void @set(i32 %x) {
  store i32 %x, ptr @g
  ret void
}
define i32 @f() {
  %v = load i32, ptr @g
  ret i32 0
}
