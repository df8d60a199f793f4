; expect: incorrect
; No placement puts one inside the other.
define i1 @src() {
  %a = alloca [4 x i8]
  %b = alloca [4 x i8]
  %x = ptrtoint ptr %a to i64
  %y = ptrtoint ptr %b to i64
  %d = sub i64 %y, %x
  %c = icmp ult i64 %d, 4
  ret i1 %c
}

define i1 @tgt() {
  ret i1 true
}
