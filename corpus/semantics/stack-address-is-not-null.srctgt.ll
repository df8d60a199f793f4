; expect: incorrect
; No placement makes it zero.
define i1 @src() {
  %a = alloca i8
  %i = ptrtoint ptr %a to i64
  %c = icmp eq i64 %i, 0
  ret i1 %c
}

define i1 @tgt() {
  ret i1 true
}
