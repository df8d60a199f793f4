; expect: incorrect
; Their contents differ.
declare void @u(ptr)
@a = private unnamed_addr constant i32 0
@b = private unnamed_addr constant i32 1
define void @f() {
  call void @u(ptr @a)
  call void @u(ptr @b)
  ret void
}
