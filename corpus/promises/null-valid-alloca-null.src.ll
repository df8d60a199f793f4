; expect: unproved
; null_pointer_is_valid: a stack object may lie at null.
define i1 @f() null_pointer_is_valid {
  %a = alloca i8
  %c = icmp eq ptr %a, null
  ret i1 false
}
