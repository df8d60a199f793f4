; expect: correct
; A callee that may not write through a pointer may not free it.
declare void @look(ptr readonly)

define void @src(ptr %p) {
  call void @look(ptr %p)
  ret void
}

define void @tgt(ptr nofree %p) {
  call void @look(ptr nofree %p)
  ret void
}
