declare i8 @h(i8) #0

define i8 @f(i8 %x) {
  %x.fr = freeze i8 %x
  %v = call i8 @h(i8 %x.fr)
  ret i8 %v
}

attributes #0 = { nocreateundeforpoison nounwind willreturn memory(none) }
