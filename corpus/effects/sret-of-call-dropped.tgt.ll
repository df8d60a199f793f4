declare void @t(ptr)
define void @f(ptr %p) {
  call void @t(ptr %p)
  ret void
}
