; expect: incorrect
; One register is left for %z, so all of it is on the stack. The code takes its low half from %r9.
; RUN: llc -mtriple=x86_64-linux-gnu -global-isel < %s
define i128 @f(i64 %a, i128 %x, i128 %y, i128 %z) {
  ret i128 %z
}
