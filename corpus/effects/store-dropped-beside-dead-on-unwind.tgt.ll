@g = global i32 0
declare void @t() memory(inaccessiblemem: readwrite)
define void @f(ptr dead_on_unwind %p) {
  call void @t()
  store i32 2, ptr @g
  ret void
}
