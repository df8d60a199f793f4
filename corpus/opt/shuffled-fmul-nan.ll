; expect: incorrect
; Two copies of one product become two products, whose NaN bits can differ.
; RUN: opt -passes=vector-combine -S %s

target triple = "x86_64-unknown-linux-gnu"

define <2 x float> @f(<2 x float> %x, <2 x float> %y, <2 x float> %z) {
entry:
  %v1 = fmul <2 x float> %x, %y
  %v2 = fmul <2 x float> %x, %z
  %v3 = shufflevector <2 x float> %v1, <2 x float> %v2, <2 x i32> <i32 0, i32 0>
  ret <2 x float> %v3
}
