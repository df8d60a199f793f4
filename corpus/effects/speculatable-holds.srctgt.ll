; expect: correct
; It is defined on every input.
define i8 @src(i8 %x) {
  ret i8 %x
}

define i8 @tgt(i8 %x) speculatable {
  ret i8 %x
}
