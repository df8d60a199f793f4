; expect: incorrect
; Other modules look for it where it was.
@g = global i32 0
define i32 @f() {
  ret i32 0
}
