define void @f(i1 %c) {
  br i1 %c, label %t, label %e
t:
  unreachable
e:
  ret void
}
