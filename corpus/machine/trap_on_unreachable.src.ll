; expect: correct
; The target traps only where the source reaches unreachable.
define i32 @trap_on_unreachable(i32 inreg %a) {
  %rare = icmp eq i32 %a, 7
  br i1 %rare, label %never, label %exit
never:
  unreachable
exit:
  ret i32 %a
}
