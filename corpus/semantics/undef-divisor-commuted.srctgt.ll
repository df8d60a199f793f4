; expect: correct
; A divisor with undef bits is undefined on both sides.
define i8 @src(i8 %x, i8 %y) {
  %d = or i8 %x, 1
  %q = udiv i8 %y, %d
  %r = add i8 %q, %y
  ret i8 %r
}

define i8 @tgt(i8 %x, i8 %y) {
  %d = or i8 1, %x
  %q = udiv i8 %y, %d
  %r = add i8 %y, %q
  ret i8 %r
}
