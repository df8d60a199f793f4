; expect: correct
; A store may be added.
; promise: value writable
define void @src(ptr writable dereferenceable(1) %p) {
  ret void
}

define void @tgt(ptr %p) {
  %v = load i8, ptr %p
  store i8 %v, ptr %p
  ret void
}
