; expect: incorrect
; reason: no longer defined
; promise: linkage linkonce_odr
; No other module need define it.
define linkonce_odr void @g() {
  ret void
}
define void @f() {
  call void @g()
  ret void
}
