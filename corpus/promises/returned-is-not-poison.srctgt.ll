; expect: correct
; Poison in place of the returned argument breaks the source's promise.
define i8 @src(i8 noundef returned %x, i8 %y) {
  %zero = and i8 %y, 0
  %r = add i8 %x, %zero
  ret i8 %r
}

define noundef i8 @tgt(i8 noundef returned %x, i8 %y) {
  %zero = and i8 %y, 0
  %r = add i8 %x, %zero
  ret i8 %r
}
