; expect: incorrect
; Volatile accesses keep their number.
define void @src(ptr %p) {
  %v = load volatile i8, ptr %p
  ret void
}

define void @tgt(ptr %p) {
  ret void
}
