; expect: incorrect
; Neighbour of addlike-always that checks only the low limb: bit 200 of the constant can meet a set bit.

define i256 @src(i256 %x, i256 %y) {
  %h = shl i256 %x, 64
  %o = or i256 %h, 1606938044258990275541962092341162602522202993782792835301377
  %r = add i256 %o, %y
  ret i256 %r
}

define i256 @tgt(i256 %x, i256 %y) {
  %h = shl i256 %x, 64
  %s = add i256 %y, %h
  %r = add i256 %s, 1606938044258990275541962092341162602522202993782792835301377
  ret i256 %r
}
