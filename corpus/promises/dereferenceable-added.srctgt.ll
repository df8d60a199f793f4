; expect: incorrect
; The target makes a promise that does not hold on every input.
; promise: value dereferenceable
define void @src(ptr %p) {
  ret void
}

define void @tgt(ptr dereferenceable(1) %p) {
  ret void
}
