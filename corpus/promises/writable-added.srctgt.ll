; expect: incorrect
; The target makes a promise that does not hold on every input.
; promise: value writable
define void @src(ptr dereferenceable(1) %p) {
  ret void
}

define void @tgt(ptr writable dereferenceable(1) %p) {
  ret void
}
