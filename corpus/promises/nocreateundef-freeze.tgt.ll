declare i8 @h(i8) #0

define i8 @f(i8 noundef %x) {
  %v = call i8 @h(i8 %x)
  ret i8 %v
}

attributes #0 = { nocreateundeforpoison nounwind willreturn memory(none) }
