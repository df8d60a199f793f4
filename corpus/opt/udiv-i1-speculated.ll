; expect: incorrect
; An `i1` division that gives a branch its condition is speculated.
; RUN: opt -passes=simplifycfg -S %s

target triple = "x86_64-unknown-linux-gnu"

define i8 @f(i8 %x, i1 %c, i1 %d, i8 %y, i1 %e, i1 %c4) {
entry:
  br i1 %c, label %b1, label %b2

b1:
  ret i8 %x

b2:
  %v1 = udiv i1 %c4, %e
  br i1 %v1, label %b4, label %b3

b3:
  ret i8 %x

b4:
  %v2 = select i1 %d, i8 %y, i8 %x
  ret i8 %v2
}
