; expect: incorrect
; Neighbour of fold-zero-high-bits on gfx10, where a 16-bit result leaves the old top half in place.

define i32 @src(i32 %x, i32 %y, i32 %old) {
  %a = trunc i32 %x to i16
  %b = trunc i32 %y to i16
  %s = add i16 %a, %b
  %low = zext i16 %s to i32
  %top = and i32 %old, -65536
  %d = or disjoint i32 %top, %low
  %r = and i32 65535, %d
  ret i32 %r
}

define i32 @tgt(i32 %x, i32 %y, i32 %old) {
  %a = trunc i32 %x to i16
  %b = trunc i32 %y to i16
  %s = add i16 %a, %b
  %low = zext i16 %s to i32
  %top = and i32 %old, -65536
  %d = or disjoint i32 %top, %low
  ret i32 %d
}
