; expect: correct
; The inliner brings the extent of an outer call to an argument that is already `writable`.
declare void @use(ptr)

define void @src(ptr dereferenceable(1) %p) {
  call void @use(ptr writable %p)
  ret void
}

define void @tgt(ptr dereferenceable(1) %p) {
  call void @use(ptr writable dereferenceable(1) %p)
  ret void
}
