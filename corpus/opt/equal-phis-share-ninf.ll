; expect: incorrect
; Two equal `phi`s are merged, and keep the `ninf` that only one had.
; RUN: opt -passes=simplifycfg -S %s

target triple = "x86_64-unknown-linux-gnu"

define float @f(float %x, i1 %c, float %y) {
entry:
  br i1 %c, label %b2, label %b1

b1:
  br label %b2

b2:
  %v1 = phi ninf float [ %y, %entry ], [ %x, %b1 ]
  %v2 = phi float [ %y, %entry ], [ %x, %b1 ]
  ret float %v2
}
