; expect: incorrect
; The pointer has the address 1, wherever the local lies.
define i1 @src() {
  %a = alloca i16
  %x = ptrtoint ptr %a to i64
  %back = sub i64 1, %x
  %q = getelementptr i8, ptr %a, i64 %back
  %c = icmp ne ptr %q, null
  ret i1 %c
}

define i1 @tgt() {
  ret i1 false
}
