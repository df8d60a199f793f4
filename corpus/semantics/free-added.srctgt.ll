; expect: incorrect
declare void @free(ptr)

define void @src(ptr %p, ptr %q) {
  store i8 0, ptr %q
  call void @free(ptr %p)
  ret void
}

define void @tgt(ptr %p, ptr %q) {
  store i8 0, ptr %q
  call void @free(ptr %p)
  call void @free(ptr %q)
  ret void
}
