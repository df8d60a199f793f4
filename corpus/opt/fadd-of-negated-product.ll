; expect: incorrect
; `x + z * -y` gives the `ninf` of the sum to the product.
; RUN: opt -passes=instcombine -S %s

target triple = "x86_64-unknown-linux-gnu"

define float @f(float %x, float %y, float %z) {
entry:
  %v1 = fneg float %y
  %v2 = fmul float %z, %v1
  %v3 = fadd ninf float %x, %v2
  ret float %v3
}
