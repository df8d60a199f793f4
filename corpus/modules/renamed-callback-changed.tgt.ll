declare void @use(ptr)
define internal i32 @b() {
  ret i32 2
}
define void @f() {
  call void @use(ptr @b)
  ret void
}
