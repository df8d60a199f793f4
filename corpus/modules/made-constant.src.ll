; expect: incorrect
; reason: constant
; Other modules may write it.
@g = global i32 0
define i32 @f() {
  ret i32 0
}
