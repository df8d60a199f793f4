; expect: incorrect
; The target makes a promise that does not hold on every input.
; promise: value initializes
define void @src(ptr dereferenceable(2) %p) {
  store i8 0, ptr %p
  ret void
}

define void @tgt(ptr initializes((0, 2)) dereferenceable(2) %p) {
  store i8 0, ptr %p
  ret void
}
