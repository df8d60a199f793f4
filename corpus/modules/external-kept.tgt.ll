define i32 @f(i32 %x) {
  %r = sub i32 %x, %x
  ret i32 0
}
