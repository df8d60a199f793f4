; expect: incorrect
; reason: unnamed_addr
; Other modules may compare its address.
@g = constant i32 1
define i32 @f() {
  ret i32 0
}
