@g = internal global i32 0
define void @set(i32 %x) {
  store i32 %x, ptr @g
  ret void
}
declare void @ext()
define i32 @f() {
  store i32 1, ptr @g
  call void @ext()
  %v = load i32, ptr @g
  ret i32 1
}
