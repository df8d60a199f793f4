; expect: correct
; The bytes are the same, and null reaches nothing.
define void @src(ptr %p) {
  store i64 0, ptr %p, align 8
  ret void
}

define void @tgt(ptr %p) {
  store ptr null, ptr %p, align 8
  ret void
}
