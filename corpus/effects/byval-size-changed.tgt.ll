define i32 @f(ptr byval([2 x i32]) align 4 %p, ptr byval(i32) align 4 %q) {
  %v = load i32, ptr %q
  ret i32 %v
}
