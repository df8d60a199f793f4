; expect: incorrect
declare noalias ptr @allocate()
declare void @keep(ptr)

define void @src(i8 %x) {
  %p = call ptr @allocate()
  call void @keep(ptr %p)
  store i8 %x, ptr %p
  ret void
}

define void @tgt(i8 %x) {
  %p = call ptr @allocate()
  call void @keep(ptr %p)
  ret void
}
