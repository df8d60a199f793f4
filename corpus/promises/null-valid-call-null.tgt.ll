define void @f(i1 %c) null_pointer_is_valid {
  br i1 %c, label %t, label %e
t:
  unreachable
e:
  ret void
}
