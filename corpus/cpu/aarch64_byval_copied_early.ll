; expect: incorrect
; The copy for the call is loaded before the store to the function's own byval argument.
; RUN: llc -mtriple=aarch64-linux-gnu < %s
declare void @takes(i32, ptr byval([2 x i64]))

define i8 @f(i8 %x, ptr byval([2 x i64]) %own) {
  %old = load i8, ptr %own
  store i8 %x, ptr %own
  call void @takes(i32 3, ptr byval([2 x i64]) %own)
  ret i8 %old
}
