@g = internal constant i32 0
define i32 @f(i32 %x) {
  store i32 %x, ptr @g
  ret i32 %x
}
