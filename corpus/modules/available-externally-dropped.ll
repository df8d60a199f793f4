; expect: correct
; promise: linkage available_externally
; Another module has the same definition.
; RUN: opt -passes='elim-avail-extern' -S %s
define available_externally i32 @h(i32 %x) {
  ret i32 %x
}
define i32 @f(i32 %x) {
  %r = call i32 @h(i32 %x)
  ret i32 %r
}
