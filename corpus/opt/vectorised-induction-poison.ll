; expect: incorrect
; The first value of an induction becomes `start + 0 * step`, which a poison step spoils.
; RUN: opt -passes=loop-vectorize -force-vector-width=2 -S %s

target triple = "x86_64-unknown-linux-gnu"

define i8 @f(i8 %x, ptr %p, i8 %y, i8 %z, i8 %w) {
entry:
  br label %b1

b1:
  %v1 = phi i8 [ %w, %entry ], [ %v5, %b1 ]
  %v2 = phi i8 [ %x, %entry ], [ %v4, %b1 ]
  %v3 = getelementptr i8, ptr %p, i8 %v1
  store i8 %v2, ptr %v3, align 1
  %v4 = add i8 %v2, %y
  %v5 = add i8 %v1, 1
  %v6 = icmp ne i8 %v5, %z
  br i1 %v6, label %b1, label %b2

b2:
  ret i8 %v2
}
