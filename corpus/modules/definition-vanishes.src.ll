; expect: incorrect
; reason: @g is no longer defined
; promise: linkage external
; Other modules may call @g.
define i32 @f() {
  ret i32 0
}
define void @g() {
  ret void
}
