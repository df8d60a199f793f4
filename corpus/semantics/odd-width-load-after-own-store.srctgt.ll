; expect: incorrect
; A store of the same type wrote the bytes.
define i12 @src(ptr %p) {
  store i12 1, ptr %p
  %v = load i12, ptr %p
  ret i12 %v
}

define i12 @tgt(ptr %p) {
  store i12 1, ptr %p
  ret i12 2
}
