define i1 @f() null_pointer_is_valid {
  %a = alloca i8
  %c = icmp eq ptr %a, null
  ret i1 %c
}
