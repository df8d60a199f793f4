@g = internal global i8 0
define i32 @f() {
  %v = load i8, ptr @g
  %w = add i8 %v, 1
  store i8 %w, ptr @g
  %r = zext i8 %v to i32
  ret i32 %r
}
