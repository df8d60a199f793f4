; expect: incorrect
; null_pointer_is_valid: without it the load from null is undefined behaviour.
; promise: function null_pointer_is_valid
define i8 @f(ptr %p) null_pointer_is_valid {
  %v = load i8, ptr %p
  ret i8 %v
}
