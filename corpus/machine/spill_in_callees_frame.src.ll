; expect: incorrect
; A value crosses a call 200 bytes above the stack pointer, where the callee has its frame.
declare hidden i32 @g(i32)
define i32 @spill_in_callees_frame(i32 %x, i32 %y) {
  %a = call i32 @g(i32 %x)
  %r = sub i32 %a, %y
  ret i32 %r
}
