declare void @u(ptr)
define internal void @a() {
  ret void
}
define void @f() {
  call void @u(ptr @a)
  call void @u(ptr @a)
  ret void
}
