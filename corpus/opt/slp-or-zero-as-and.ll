; expect: incorrect
; `x | 0` joins a bundle of `and` and keeps its 0.
; RUN: opt -passes=slp-vectorizer -slp-threshold=-100 -S %s

target triple = "x86_64-unknown-linux-gnu"

define i8 @f(i4 %x, i4 %y, i4 %z) {
entry:
  %v1 = or i4 0, %x
  %v2 = zext i4 %v1 to i8
  %v3 = and i4 %y, %z
  %v4 = zext i4 %v3 to i8
  %v5 = and i8 %v4, %v2
  ret i8 %v5
}
