; expect: incorrect
; A `freeze` with another use is done twice, as a lane and as a scalar.
; RUN: opt -passes=slp-vectorizer -slp-threshold=-100 -S %s

target triple = "x86_64-unknown-linux-gnu"

define <2 x i8> @f(i8 %x, i8 %y, <2 x i8> %z) {
entry:
  %v1 = freeze i8 %y
  %v2 = freeze i8 %x
  %v3 = insertelement <2 x i8> %z, i8 %v1, i32 0
  %v4 = insertelement <2 x i8> %v3, i8 %v2, i32 1
  call void @returning.isVoid.i8(i8 %v2)
  ret <2 x i8> %v4
}

declare void @returning.isVoid.i8(i8)
