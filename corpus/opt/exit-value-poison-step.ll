; expect: incorrect
; An exit value becomes `start + trips * step`, which a poison step spoils even with no trips.
; RUN: opt -passes='loop(indvars)' -S %s

target triple = "x86_64-unknown-linux-gnu"

define ptr @f(i8 %x, ptr %p, i8 %y, i8 %z) {
entry:
  br label %b1

b1:
  %v1 = phi i8 [ %z, %entry ], [ %v5, %b2 ]
  %v2 = phi ptr [ %p, %entry ], [ %v4, %b2 ]
  %v3 = icmp ult i8 %v1, %x
  br i1 %v3, label %b2, label %b3

b2:
  %v4 = getelementptr i8, ptr %v2, i8 %y
  %v5 = add i8 %v1, 1
  br label %b1

b3:
  ret ptr %v2
}
