; expect: correct
; nocreateundeforpoison: a freeze may move to the only argument (opt 22, instcombine).
declare i8 @h(i8) nocreateundeforpoison memory(none) nounwind willreturn
define i8 @f(i8 %x) {
  %v = call i8 @h(i8 %x)
  %r = freeze i8 %v
  ret i8 %r
}
