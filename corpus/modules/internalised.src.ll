; expect: incorrect
; reason: linkage internal
; promise: linkage internal
; Other modules can no longer call it.
define i32 @f() {
  ret i32 0
}
