; expect: incorrect
; The target makes a promise that does not hold on every input.
; promise: value range
define i8 @src(i8 %x) {
  %y = and i8 %x, 7
  ret i8 %y
}

define i8 @tgt(i8 range(i8 0, 8) %x) {
  %y = and i8 %x, 7
  ret i8 %y
}
