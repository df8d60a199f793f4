; expect: incorrect
; reason: reads memory
; The callee may read its copy, so the original is read.
declare void @take(ptr byval(i32))

define void @src(ptr %p) {
  call void @take(ptr byval(i32) %p)
  ret void
}

define void @tgt(ptr readnone %p) {
  call void @take(ptr byval(i32) %p)
  ret void
}
