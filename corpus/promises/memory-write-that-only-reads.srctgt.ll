; expect: correct
; A function that may only write, and only reads, does neither as far as its caller can tell.
define i8 @src(ptr %p) memory(write) {
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt(ptr %p) memory(none) {
  %v = load i8, ptr %p
  ret i8 %v
}
