; expect: incorrect
; The read is no undefined behaviour, so the store must stay.
; promise: value writeonly
define void @src(ptr writeonly %p) {
  %v = load i8, ptr %p
  store i8 1, ptr %p
  ret void
}

define void @tgt(ptr writeonly %p) {
  ret void
}
