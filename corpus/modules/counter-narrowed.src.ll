; expect: incorrect
; The results differ after 256 calls.
@g = internal global i32 0
define i32 @f() {
  %v = load i32, ptr @g
  %w = add i32 %v, 1
  store i32 %w, ptr @g
  ret i32 %v
}
