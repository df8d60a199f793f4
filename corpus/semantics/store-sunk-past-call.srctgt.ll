; expect: incorrect
; The callee may read it.
declare void @f()

define void @src(ptr %p) {
  store i8 1, ptr %p
  call void @f()
  ret void
}

define void @tgt(ptr %p) {
  call void @f()
  store i8 1, ptr %p
  ret void
}
