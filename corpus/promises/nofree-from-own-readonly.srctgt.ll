; expect: correct
; No callee frees a pointer that the function may not write through.
declare void @use(ptr)

define void @src(ptr readonly %p) {
  call void @use(ptr %p)
  ret void
}

define void @tgt(ptr nofree readonly %p) {
  call void @use(ptr %p)
  ret void
}
