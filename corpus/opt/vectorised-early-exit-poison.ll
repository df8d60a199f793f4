; expect: incorrect
; The trip count is tested before an early exit, where its bound may be poison.
; RUN: opt -passes=loop-vectorize -force-vector-width=2 -S %s

target triple = "x86_64-unknown-linux-gnu"

define i8 @f(i8 %x, i1 %c, i8 %y) {
entry:
  br label %b1

b1:
  %v1 = phi i8 [ %y, %entry ], [ %v2, %b3 ]
  br i1 %c, label %b2, label %b3

b2:
  ret i8 %v1

b3:
  %v2 = add i8 %v1, 1
  %v3 = icmp ne i8 %v2, %x
  br i1 %v3, label %b1, label %b4

b4:
  ret i8 %v1
}
