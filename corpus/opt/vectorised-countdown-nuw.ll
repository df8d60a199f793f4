; expect: incorrect
; An induction by `sub nuw` becomes an `add nuw` of a negative step.
; RUN: opt -passes=loop-vectorize -force-vector-width=2 -S %s

target triple = "x86_64-unknown-linux-gnu"

define i1 @f(i8 %x, i8 %y) {
entry:
  br label %b1

b1:
  %v1 = phi i8 [ %x, %entry ], [ %v2, %b1 ]
  %v2 = sub nuw i8 %v1, 1
  %v3 = icmp ne i8 %v2, %y
  br i1 %v3, label %b1, label %b2

b2:
  ret i1 %v3
}
