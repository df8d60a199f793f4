; expect: correct
; addlike-always: the low limb of the operand is zero, so the or is an add; right, but dearer on a 64-bit target.

define i256 @src(i256 %x, i256 %y) {
  %h = shl i256 %x, 64
  %o = or i256 %h, 1
  %r = add i256 %o, %y
  ret i256 %r
}

define i256 @tgt(i256 %x, i256 %y) {
  %h = shl i256 %x, 64
  %s = add i256 %y, %h
  %r = add i256 %s, 1
  ret i256 %r
}
