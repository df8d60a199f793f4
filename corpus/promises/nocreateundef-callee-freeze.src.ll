; expect: correct
; nocreateundeforpoison: the result of defined arguments needs no freeze (opt 22, instcombine).
define i8 @h(i8 %x) nocreateundeforpoison {
  %v = shl i8 1, %x
  ret i8 %v
}
define i8 @f(i8 noundef %x) {
  %v = call i8 @h(i8 %x)
  %r = freeze i8 %v
  ret i8 %r
}
