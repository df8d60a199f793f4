define void @f(ptr %p) {
  store i64 1, ptr %p
  ret void
}
