define i8 @h(i8 %x) #0 {
  %v = shl nuw i8 1, %x
  ret i8 %v
}

define i8 @f(i8 noundef %x) {
  %v = call i8 @h(i8 %x)
  ret i8 %v
}

attributes #0 = { nocreateundeforpoison }
