; expect: correct
; The callee may not read through its argument, and noalias rules out any other way to the first store.
declare void @fill(ptr writeonly captures(none)) nounwind

define void @inner(ptr noalias %p) {
  store i32 1, ptr %p
  call void @fill(ptr %p)
  store i32 2, ptr %p
  ret void
}

define void @src(ptr %p) {
  call void @inner(ptr %p)
  ret void
}

define void @tgt(ptr %p) {
  call void @fill(ptr %p)
  store i32 2, ptr %p
  ret void
}
