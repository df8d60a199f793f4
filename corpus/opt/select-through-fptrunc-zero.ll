; expect: incorrect
; `x > 0 ? 0 : fptrunc x` gets `>=` in place of `>`, which loses the sign of -0.
; RUN: opt -passes=instcombine -S %s

target triple = "x86_64-unknown-linux-gnu"

define half @f(float %x) {
entry:
  %v1 = fcmp ogt float %x, 0.000000e+00
  %v2 = fptrunc float %x to half
  %v3 = select i1 %v1, half 0xH0000, half %v2
  ret half %v3
}
