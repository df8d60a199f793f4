; expect: correct
; A callee that may not write through the pointer does not free it either, so the target's nofree still holds.
declare void @use(ptr)

define void @src(ptr readonly nofree %p) {
  call void @use(ptr %p)
  ret void
}

define void @tgt(ptr nofree %p) {
  call void @use(ptr %p)
  ret void
}
