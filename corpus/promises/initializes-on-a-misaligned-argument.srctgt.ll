; expect: correct
; The callees are the same. A misaligned argument is poison, and nothing can be initialised through that.
define void @one(ptr align 2 %p) {
  ret void
}

define void @other(ptr align 2 %p) {
  ret void
}

define void @src(ptr %p, ptr %q) {
  store i8 0, ptr %p
  call void @one(ptr initializes((0, 1)) %q)
  ret void
}

define void @tgt(ptr %p, ptr %q) {
  store i8 0, ptr %p
  call void @other(ptr initializes((0, 1)) %q)
  ret void
}
