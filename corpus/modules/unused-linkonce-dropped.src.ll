; expect: proved
; promise: linkage linkonce_odr
; Each module that needs it has its own copy.
define i32 @f() {
  ret i32 0
}
define linkonce_odr void @g() {
  ret void
}
