; expect: incorrect
; promise: linkage weak
; The linker may replace @w.
define weak i32 @w() {
  ret i32 1
}
define i32 @src() {
  %r = call i32 @w()
  ret i32 %r
}
define i32 @tgt() {
  ret i32 1
}
