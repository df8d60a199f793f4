; expect: correct
; A callee that only writes memory only writes through its argument.
declare void @fill(ptr) memory(write)

define void @src(ptr %p) {
  call void @fill(ptr %p)
  ret void
}

define void @tgt(ptr %p) {
  call void @fill(ptr writeonly %p)
  ret void
}
