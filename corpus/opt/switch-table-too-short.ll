; expect: incorrect
; A table for every value of a narrow condition lacks its last entry.
; RUN: opt -passes='simplifycfg<switch-range-to-icmp;switch-to-lookup>' -S %s

target triple = "x86_64-unknown-linux-gnu"

define i8 @f(i3 %x) {
entry:
  switch i3 %x, label %b4 [
    i3 0, label %b1
    i3 1, label %b2
    i3 2, label %b3
  ]

b1:
  br label %b4

b2:
  br label %b4

b3:
  br label %b4

b4:
  %v1 = phi i8 [ 0, %entry ], [ 0, %b1 ], [ 0, %b2 ], [ 1, %b3 ]
  ret i8 %v1
}
