; expect: correct
; Such a load is undefined unless a store of its type wrote the bytes.
define i12 @src(ptr %p) {
  store i16 1, ptr %p
  %v = load i12, ptr %p
  ret i12 %v
}

define i12 @tgt(ptr %p) {
  store i16 1, ptr %p
  ret i12 2
}
