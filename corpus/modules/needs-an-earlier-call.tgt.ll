@g = internal global i32 0
define void @set() {
  store i32 2, ptr @g
  ret void
}
define i32 @f(i32 %x) {
  %v = load i32, ptr @g
  %r = lshr i32 %x, 1
  ret i32 %r
}
