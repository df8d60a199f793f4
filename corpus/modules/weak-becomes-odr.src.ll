; expect: incorrect
; reason: linkage weak_odr
; promise: linkage weak_odr
; Other definitions need not be equivalent.
define weak i32 @f() {
  ret i32 0
}
