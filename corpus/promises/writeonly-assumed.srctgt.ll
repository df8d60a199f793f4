; expect: correct
; The load gives poison.
; promise: value writeonly
define i8 @src(ptr writeonly %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt(ptr %p) {
  ret i8 0
}
