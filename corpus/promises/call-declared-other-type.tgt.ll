declare i32 @h()
define i32 @f(i1 %c) {
  br i1 %c, label %t, label %e
t:
  unreachable
e:
  ret i32 0
}
