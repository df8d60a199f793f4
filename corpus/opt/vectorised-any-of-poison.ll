; expect: incorrect
; A chain of `select`s becomes an `or` of conditions, so an early poison one spoils a later true one.
; RUN: opt -passes=loop-vectorize -force-vector-width=2 -S %s

target triple = "x86_64-unknown-linux-gnu"

define i8 @f(i8 %x, i8 %y, i8 %z, i8 %w, i8 %x5, i8 %x6) {
entry:
  br label %b1

b1:
  %v1 = phi i8 [ %y, %entry ], [ %v6, %b1 ]
  %v2 = phi i8 [ %x, %entry ], [ %v5, %b1 ]
  %v3 = add nuw i8 %v1, %z
  %v4 = icmp eq i8 %v3, %x5
  %v5 = select i1 %v4, i8 %v2, i8 %w
  %v6 = add i8 %v1, 1
  %v7 = icmp ne i8 %v1, %x6
  br i1 %v7, label %b1, label %b2

b2:
  ret i8 %v5
}
