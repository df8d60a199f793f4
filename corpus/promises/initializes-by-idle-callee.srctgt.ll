; expect: correct
; The undef that a call leaves initialises the bytes for its caller too.
declare void @other()

define void @src(ptr %p) {
  call void @idle(ptr initializes((0, 1)) %p)
  call void @other()
  ret void
}

define void @tgt(ptr initializes((0, 1)) %p) {
  call void @idle(ptr initializes((0, 1)) %p)
  call void @other()
  ret void
}

define void @idle(ptr %p) {
  ret void
}
