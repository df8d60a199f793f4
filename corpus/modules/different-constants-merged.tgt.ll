declare void @u(ptr)
@a = private unnamed_addr constant i32 0
define void @f() {
  call void @u(ptr @a)
  call void @u(ptr @a)
  ret void
}
