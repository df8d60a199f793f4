; expect: incorrect
; reason: @g is no longer defined
; Other modules may use @g.
@g = global i32 0
define i32 @f() {
  ret i32 0
}
