; expect: incorrect
; The source is undefined for poison, but not for undef. Only an undef argument shows the target's promise to be wrong.
define noundef i8 @src(i8 %x) {
  %r = and i8 %x, 0
  ret i8 %r
}

define noundef i8 @tgt(i8 noundef %x) {
  ret i8 0
}
