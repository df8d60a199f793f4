; expect: incorrect
; The distance is in bytes, wherever the array lies.
define i64 @src() {
  %a = alloca [8 x i16]
  %e = getelementptr i16, ptr %a, i64 5
  %x = ptrtoint ptr %a to i64
  %y = ptrtoint ptr %e to i64
  %d = sub i64 %y, %x
  ret i64 %d
}

define i64 @tgt() {
  ret i64 26
}
