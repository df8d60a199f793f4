; expect: incorrect
; reason: hidden
; promise: global hidden
; Other libraries can no longer see it.
define i32 @f() {
  ret i32 0
}
