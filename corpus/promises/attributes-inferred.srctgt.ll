; expect: proved
; A proof follows what is inferred of a simple function.
define i8 @src(ptr %p, i8 %x) {
  %v = load i8, ptr %p
  ret i8 %x
}

define i8 @tgt(ptr readonly captures(none) %p, i8 returned %x) {
  %v = load i8, ptr %p
  ret i8 %x
}
