; expect: incorrect
; A constant moves across a comparison that keeps its `samesign`.
; RUN: opt -passes='loop-mssa(licm)' -S %s

target triple = "x86_64-unknown-linux-gnu"

define i8 @f(i8 %x, i8 %y) {
entry:
  br label %b1

b1:
  %v1 = phi i8 [ %y, %entry ], [ %x, %b1 ]
  %v2 = add nsw i8 %v1, 1
  %v3 = icmp samesign sgt i8 %v2, 0
  br i1 %v3, label %b1, label %b2

b2:
  ret i8 %v1
}
