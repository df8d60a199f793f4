; expect: incorrect
; reason: byte order
; Other modules read its bytes the other way round.
target datalayout = "e"
define i32 @f() {
  ret i32 0
}
