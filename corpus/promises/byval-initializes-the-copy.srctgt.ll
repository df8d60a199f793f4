; expect: incorrect
; The callee initialises its copy, so the store to the original is still needed.
declare void @take(ptr byval(i8) initializes((0, 1)))

define void @src(ptr %p) {
  store i8 1, ptr %p
  call void @take(ptr byval(i8) %p)
  ret void
}

define void @tgt(ptr %p) {
  call void @take(ptr byval(i8) %p)
  ret void
}
