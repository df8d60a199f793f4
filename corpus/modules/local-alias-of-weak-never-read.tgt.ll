@g = weak global i32 0

define void @f(i32 %x, i32 %y) {
  store i32 %y, ptr @g
  ret void
}
