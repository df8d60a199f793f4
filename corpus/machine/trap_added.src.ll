; expect: incorrect
; The target traps before it returns.
; reason: traps where the source does not
define i32 @trap_added(i32 %a) {
  %r = add i32 %a, 1000
  ret i32 %r
}
