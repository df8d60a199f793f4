define i8 @f(i8 %x) nocreateundeforpoison {
  %v = add nsw i8 %x, 1
  ret i8 %v
}
