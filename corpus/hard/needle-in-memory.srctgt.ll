; expect: incorrect
; Differs only when the loaded word is 0x5eed1234.
define i32 @src(ptr %p) {
  %v = load i32, ptr %p
  %k = icmp eq i32 %v, 1592594996
  %r = select i1 %k, i32 0, i32 %v
  ret i32 %r
}

define i32 @tgt(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}
