; expect: correct
; A thunk may pass on a copy that nobody reads.
define void @src(ptr byval(i32) readnone %p) {
  ret void
}

define void @tgt(ptr byval(i32) readnone %p) {
  tail call void @body(ptr byval(i32) readnone %p)
  ret void
}

define void @body(ptr byval(i32) readnone %p) {
  ret void
}
