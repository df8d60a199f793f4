; expect: incorrect
; Six bytes are stored by movq, which writes eight.
; RUN: llc -mtriple=x86_64-linux-gnu -global-isel < %s
define void @f(ptr %p, i48 %x) {
  store i48 %x, ptr %p, align 1
  ret void
}
