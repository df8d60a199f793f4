; expect: correct
; The pointer is well defined at the call. It is the callee that may get poison.
declare void @take(ptr align 8)

define void @src(ptr dereferenceable(4) %p) {
  call void @take(ptr %p)
  ret void
}

define void @tgt(ptr dereferenceable(4) %p) {
  call void @take(ptr dereferenceable(4) %p)
  ret void
}
