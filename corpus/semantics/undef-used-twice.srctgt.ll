; expect: incorrect
; Each use of undef may differ, so the sum may be odd.
define i8 @src() {
  %r = shl i8 undef, 1
  ret i8 %r
}

define i8 @tgt() {
  %u = xor i8 undef, 0
  %r = add i8 %u, %u
  ret i8 %r
}
