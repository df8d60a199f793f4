@g = global i32 0, section "table", align 4
define i32 @f() {
  %v = load i32, ptr @g
  %w = add i32 %v, 0
  ret i32 %w
}
