; expect: unproved
; null_pointer_is_valid: a function may lie at null, so the call is not unreachable.
define void @f(i1 %c) null_pointer_is_valid {
  br i1 %c, label %t, label %e
t:
  call void null()
  ret void
e:
  ret void
}
