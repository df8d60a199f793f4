; expect: incorrect
; `mul nsw` by the least integer becomes `shl nsw`.
; RUN: opt -passes=loop-vectorize -force-vector-width=2 -S %s

target triple = "x86_64-unknown-linux-gnu"

define i8 @f(i8 %x, i8 %y) {
entry:
  br label %b1

b1:
  %v1 = phi i8 [ %x, %entry ], [ %v3, %b1 ]
  %v2 = mul nsw i8 -128, %v1
  %v3 = add i8 %v1, 1
  %v4 = icmp ne i8 %v1, %y
  br i1 %v4, label %b1, label %b2

b2:
  ret i8 %v2
}
