; expect: incorrect
; `x - (x - y)` gives the `ninf` of the outer subtraction to the inner one.
; RUN: opt -passes=instcombine -S %s

target triple = "x86_64-unknown-linux-gnu"

define float @f(float %x, float %y) {
entry:
  %v1 = fsub float %x, %y
  %v2 = fsub ninf nsz float %x, %v1
  ret float %v2
}
