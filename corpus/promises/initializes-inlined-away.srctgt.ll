; expect: correct
; Bytes that were never initialised may be left as they were, even if that is poison.
define void @src(ptr %p, i8 %x) {
  store i8 %x, ptr %p
  call void @idle(ptr initializes((0, 1)) %p)
  ret void
}

define void @tgt(ptr %p, i8 %x) {
  store i8 %x, ptr %p
  ret void
}

define void @idle(ptr %p) {
  ret void
}
