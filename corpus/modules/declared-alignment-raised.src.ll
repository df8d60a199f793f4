; expect: incorrect
; reason: less alignment
; The definition is another module's.
@g = external global i32, align 4
define i32 @f() {
  %v = load i32, ptr @g
  ret i32 %v
}
