; expect: incorrect
; A result gets `noundef`, though its `nofpclass` can make poison.
; RUN: opt -passes=function-attrs -S %s

target triple = "x86_64-unknown-linux-gnu"

define nofpclass(nan inf) float @f(float %x) {
entry:
  %v1 = freeze float %x
  ret float %v1
}
