; expect: incorrect
; The two names no longer share their bytes.
@g = global i32 0
@a = alias i32, ptr @g
define i32 @f() {
  ret i32 0
}
