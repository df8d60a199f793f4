declare void @h(ptr byval(i32) align 8)
define void @f(ptr align 4 %p) {
  call void @h(ptr byval(i32) align 8 %p)
  ret void
}
