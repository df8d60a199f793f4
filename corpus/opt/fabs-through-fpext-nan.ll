; expect: incorrect
; `fabs` moves before an `fpext`, which may set the sign of a NaN.
; RUN: opt -passes=instcombine -S %s

target triple = "x86_64-unknown-linux-gnu"

define double @f(float %x) {
entry:
  %v1 = fpext float %x to double
  %v2 = call double @llvm.fabs.f64(double %v1)
  ret double %v2
}

declare double @llvm.fabs.f64(double)
