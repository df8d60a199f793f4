; expect: correct
; The load may be speculated.
; promise: value dereferenceable
define void @src(ptr dereferenceable(1) %p) {
  ret void
}

define void @tgt(ptr %p) {
  %v = load i8, ptr %p
  ret void
}
