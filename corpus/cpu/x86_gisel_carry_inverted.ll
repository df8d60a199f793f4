; expect: incorrect
; The carry is kept by setb and restored by cmpb $1, which inverts it.
; RUN: llc -mtriple=x86_64-linux-gnu -global-isel < %s
define i128 @f(i128 %x, i128 %y) {
entry:
  %v1 = add i128 %y, %x
  ret i128 %v1
}
