; expect: incorrect
; The memory is dead only once the function has returned.
declare void @f(ptr)

define void @src(ptr dead_on_return %o) {
  store i32 1, ptr %o
  call void @f(ptr %o)
  ret void
}

define void @tgt(ptr dead_on_return %o) {
  store i32 2, ptr %o
  call void @f(ptr %o)
  ret void
}
