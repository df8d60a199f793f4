; expect: incorrect
; A scalarised `mul nsw` by 1 folds away, and its flag goes to the `add` before it.
; RUN: opt -passes=vector-combine -S %s

target triple = "x86_64-unknown-linux-gnu"

define <2 x i8> @f(i8 %x) {
entry:
  %v1 = insertelement <2 x i8> zeroinitializer, i8 %x, i32 0
  %v2 = add <2 x i8> %v1, <i8 1, i8 1>
  %v3 = mul nsw <2 x i8> %v2, <i8 1, i8 1>
  ret <2 x i8> %v3
}
