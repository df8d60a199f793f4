; expect: correct
; The result is the returned argument, whatever the others are.
declare i8 @second(i8, i8 returned) memory(none)

define i8 @src(i8 %x) {
  %r = call i8 @second(i8 %x, i8 1)
  ret i8 %r
}

define noundef i8 @tgt(i8 %x) {
  %r = call i8 @second(i8 %x, i8 1)
  ret i8 %r
}
