; expect: correct
; null_pointer_is_valid: it holds for one function, and not for its callees (opt 22, default<O2>).
; promise: function null_pointer_is_valid
define internal i1 @h(ptr %p) noinline {
  store i8 0, ptr %p
  %c = icmp eq ptr %p, null
  ret i1 %c
}
define i1 @f(ptr %p) null_pointer_is_valid {
  %v = call i1 @h(ptr %p)
  ret i1 %v
}
