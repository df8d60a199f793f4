define internal i8 @h(i8 %x) nocreateundeforpoison {
  %v = shl i8 1, %x
  ret i8 %v
}
define i8 @f(i8 %x) {
  %v = call i8 @h(i8 %x)
  ret i8 %v
}
