; expect: incorrect
; Nothing is greater than 127.
define i1 @src(i8 %y) {
  %r = icmp sgt i8 undef, %y
  ret i1 %r
}

define i1 @tgt(i8 %y) {
  %p = add i8 %y, 0
  ret i1 true
}
