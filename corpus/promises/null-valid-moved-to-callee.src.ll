; expect: incorrect
; null_pointer_is_valid: the callee lacks it, so its load from null is undefined behaviour.
define internal i8 @h(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @f(ptr %p) null_pointer_is_valid {
  %v = load i8, ptr %p
  ret i8 %v
}
