; expect: correct
; A value crosses a call in the own frame, addressed downwards from the raised stack pointer.
declare hidden i32 @g(i32)
define i32 @spill_below_raised_stack_pointer(i32 %x, i32 %y) {
  %a = call i32 @g(i32 %x)
  %r = sub i32 %a, %y
  ret i32 %r
}
