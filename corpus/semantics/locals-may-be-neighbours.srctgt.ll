; expect: correct
; The source may put one right after the other.
define i1 @src(i8 %n) {
  %a = alloca i16
  %b = alloca i16
  %x = ptrtoint ptr %a to i64
  %y = ptrtoint ptr %b to i64
  %d = sub i64 %y, %x
  %c = icmp eq i64 %d, 2
  %small = icmp ult i8 %n, 9
  %r = and i1 %c, %small
  ret i1 %r
}

define i1 @tgt(i8 %n) {
  %small = icmp ult i8 %n, 9
  ret i1 %small
}
