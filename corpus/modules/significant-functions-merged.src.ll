; expect: incorrect
; The callee may compare the addresses.
declare void @u(ptr)
define internal void @a() {
  ret void
}
define internal void @b() {
  ret void
}
define void @f() {
  call void @u(ptr @a)
  call void @u(ptr @b)
  ret void
}
