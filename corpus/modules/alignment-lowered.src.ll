; expect: incorrect
; reason: aligned to 4
; Other modules may rely on it.
@g = global i32 0, align 16
define i32 @f() {
  ret i32 0
}
