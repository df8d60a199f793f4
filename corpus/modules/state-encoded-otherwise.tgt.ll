@g = internal global i32 0
define void @set() {
  store i32 2, ptr @g
  ret void
}
define i1 @f() {
  %v = load i32, ptr @g
  %c = icmp ne i32 %v, 0
  ret i1 %c
}
