define internal i32 @h(i32 %p.4.val) {
  ret i32 %p.4.val
}

define i32 @f(ptr %p) {
  %1 = getelementptr i8, ptr %p, i64 4
  %p.val = load i32, ptr %1, align 4
  %v = call i32 @h(i32 %p.val)
  ret i32 %v
}
