; expect: correct
; fold-zero-high-bits on gfx9: the 16-bit add clears the top half, so the mask does nothing.

define i32 @src(i32 %x, i32 %y) {
  %a = trunc i32 %x to i16
  %b = trunc i32 %y to i16
  %s = add i16 %a, %b
  %d = zext i16 %s to i32
  %r = and i32 65535, %d
  ret i32 %r
}

define i32 @tgt(i32 %x, i32 %y) {
  %a = trunc i32 %x to i16
  %b = trunc i32 %y to i16
  %s = add i16 %a, %b
  %d = zext i16 %s to i32
  ret i32 %d
}
