; expect: proved
; promise: global section
; The variable stays where it is.
@g = global i32 0, section "table", align 4
define i32 @f() {
  %v = load i32, ptr @g
  ret i32 %v
}
