; expect: incorrect
; The target makes a promise that does not hold on every input.
; promise: value noundef
define i8 @src(i8 %x) {
  %y = freeze i8 %x
  ret i8 %y
}

define i8 @tgt(i8 noundef %x) {
  %y = freeze i8 %x
  ret i8 %y
}
