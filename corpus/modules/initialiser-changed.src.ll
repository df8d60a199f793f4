; expect: incorrect
; reason: memory
; Other modules read it.
@g = global { i8, i32 } { i8 1, i32 2 }
define i32 @f() {
  ret i32 0
}
