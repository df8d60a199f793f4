@g = internal global i32 0
declare void @e()
define i32 @f(i32 %x) norecurse {
  store i32 %x, ptr @g
  call void @e()
  %v = load i32, ptr @g
  ret i32 %x
}
