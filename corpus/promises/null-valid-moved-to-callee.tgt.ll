define internal i8 @h(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @f(ptr %p) null_pointer_is_valid {
  %v = call i8 @h(ptr %p)
  ret i8 %v
}
