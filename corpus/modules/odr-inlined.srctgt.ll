; expect: proved
; promise: linkage weak_odr
; All definitions of @w are equivalent.
define weak_odr i32 @w() {
  ret i32 1
}
define i32 @src() {
  %r = call i32 @w()
  ret i32 %r
}
define i32 @tgt() {
  ret i32 1
}
