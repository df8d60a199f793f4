; expect: correct
; The argument is below 8.
; promise: value range
define i8 @src(i8 range(i8 0, 8) %x) {
  %y = and i8 %x, 7
  ret i8 %y
}

define i8 @tgt(i8 %x) {
  ret i8 %x
}
