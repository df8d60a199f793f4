; expect: correct
; A module may align its own variable better.
@g = global i32 0, align 4
define i32 @f() {
  %v = load i32, ptr @g
  ret i32 %v
}
