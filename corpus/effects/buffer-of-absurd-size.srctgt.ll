; expect: incorrect
; The end of the buffer is elsewhere, however unlikely the allocation is to succeed.
declare nonnull ptr @_Znwm(i64)

define void @src(ptr %p, i32 %x) {
  %n = add i64 8, 8
  %a = call ptr @_Znwm(i64 %n)
  %end = getelementptr inbounds i8, ptr %a, i64 %n
  store ptr %end, ptr %p
  ret void
}

define void @tgt(ptr %p, i32 %x) {
  %n = shl i64 1, 60
  %a = call ptr @_Znwm(i64 %n)
  %end = getelementptr inbounds i8, ptr %a, i64 %n
  store ptr %end, ptr %p
  ret void
}
