; expect: correct
; promise: global hidden
; More modules can see it.
define hidden i32 @f() {
  ret i32 0
}
