; expect: incorrect
; The remainder of an undef is below 200, but the two uses in the target may disagree.
define i8 @src(i8 %x) {
  %r = urem i8 %x, 200
  ret i8 %r
}

define i8 @tgt(i8 %x) {
  %c = icmp uge i8 %x, 200
  %m = sext i1 %c to i8
  %d = and i8 %m, 200
  %r = sub i8 %x, %d
  ret i8 %r
}
