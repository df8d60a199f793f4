; expect: correct
; LLVM takes what was dereferenceable at one call to be so at the next.
declare void @first(ptr)
declare void @second(ptr)

define void @src(ptr %p) {
  call void @first(ptr dereferenceable(4) %p)
  call void @second(ptr %p)
  ret void
}

define void @tgt(ptr %p) {
  call void @first(ptr dereferenceable(4) %p)
  call void @second(ptr dereferenceable(4) %p)
  ret void
}
