; expect: correct
; nocreateundeforpoison: the result of defined arguments needs no freeze (opt 22, instcombine).
; promise: function nocreateundeforpoison
declare i8 @h(i8) nocreateundeforpoison memory(none) nounwind willreturn
define i8 @f(i8 noundef %x) {
  %v = call i8 @h(i8 %x)
  %r = freeze i8 %v
  ret i8 %r
}
