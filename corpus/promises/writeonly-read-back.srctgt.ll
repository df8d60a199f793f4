; expect: correct
; What was written may be read.
; promise: value writeonly
define i8 @src(ptr %p) {
  store i8 1, ptr %p
  ret i8 1
}

define i8 @tgt(ptr writeonly %p) {
  store i8 1, ptr %p
  %v = load i8, ptr %p
  ret i8 %v
}
