; expect: correct
; Each call of one function may promise other bytes.
declare void @fill(ptr)

define void @src(ptr noalias %p) {
  call void @fill(ptr initializes((0, 1)) %p)
  store i16 257, ptr %p
  call void @fill(ptr initializes((0, 2)) %p)
  ret void
}

define void @tgt(ptr noalias %p) {
  call void @fill(ptr initializes((0, 1)) %p)
  call void @fill(ptr initializes((0, 2)) %p)
  ret void
}
