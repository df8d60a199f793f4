; expect: incorrect
; The target writes what it says that it only reads.
define void @src(ptr %p) {
  store i8 1, ptr %p
  ret void
}

define void @tgt(ptr readonly %p) {
  store i8 1, ptr %p
  ret void
}
