; expect: correct
; The address of a copy is as free as that of any local.
declare void @use(ptr)

define void @src(ptr byval(i32) %p) {
  call void @use(ptr %p)
  ret void
}

define void @tgt(ptr byval(i32) %p) {
  tail call void @body(ptr byval(i32) %p)
  ret void
}

define void @body(ptr byval(i32) %p) {
  call void @use(ptr %p)
  ret void
}
