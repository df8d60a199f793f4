; expect: correct
; The argument is not poison, so it needs no freeze.
; promise: value noundef
define i8 @src(i8 noundef %x) {
  %y = freeze i8 %x
  ret i8 %y
}

define i8 @tgt(i8 %x) {
  ret i8 %x
}
