; expect: incorrect
; nocreateundeforpoison: the function makes poison of defined arguments.
; promise: function nocreateundeforpoison
define i8 @f(i8 %x)  {
  %v = add nsw i8 %x, 1
  ret i8 %v
}
