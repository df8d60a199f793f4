; expect: incorrect
; Other modules read zeros.
@g = global [5000 x i8] zeroinitializer
define i32 @f() {
  ret i32 0
}
