; expect: incorrect
; A product is narrowed to the type of its `fptrunc` and keeps its `ninf`.
; RUN: opt -passes=instcombine -S %s

target triple = "x86_64-unknown-linux-gnu"

define float @f(float %x, float %y) {
entry:
  %v1 = fpext float %x to double
  %v2 = fpext float %y to double
  %v3 = fmul ninf double %v1, %v2
  %v4 = fptrunc double %v3 to float
  ret float %v4
}
