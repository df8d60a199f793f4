; expect: correct
; The attributes of a call and of its callee hold together.
define void @src(ptr %p) {
  call void @inner(ptr noundef %p)
  ret void
}

define void @tgt(ptr %p) {
  call void @inner(ptr noundef nonnull %p)
  ret void
}

define void @inner(ptr nonnull %p) {
  ret void
}
