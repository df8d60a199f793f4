; expect: correct
; A processor stores an atomic float as an integer.
define void @src(ptr %p) {
  store atomic volatile float 0.0, ptr %p monotonic, align 4
  ret void
}

define void @tgt(ptr %p) {
  store atomic volatile i32 0, ptr %p monotonic, align 4
  ret void
}
