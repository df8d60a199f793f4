; expect: correct
; The attribute asks for this definition.
; RUN: opt -passes='always-inline' -S %s
define weak i32 @w() alwaysinline {
  ret i32 1
}
define i32 @f() {
  %r = call i32 @w()
  ret i32 %r
}
