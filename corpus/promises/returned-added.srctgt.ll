; expect: incorrect
; The target makes a promise that does not hold on every input.
; promise: value returned
define i8 @src(i8 %x, i8 %y) {
  ret i8 %y
}

define i8 @tgt(i8 returned %x, i8 %y) {
  ret i8 %y
}
