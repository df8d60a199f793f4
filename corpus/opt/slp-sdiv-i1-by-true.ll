; expect: incorrect
; Other lanes are padded with a division by 1, which is -1 in `i1`.
; RUN: opt -passes=slp-vectorizer -slp-threshold=-100 -S %s

target triple = "x86_64-unknown-linux-gnu"

define void @f(<4 x i1> %c, i1 %d, i1 %e, <4 x i1> %c4) {
entry:
  %v1 = extractelement <4 x i1> %c, i32 0
  %v2 = and i1 %e, %v1
  %v3 = extractelement <4 x i1> %c, i32 0
  %v4 = and i1 %v3, %v3
  %v5 = extractelement <4 x i1> %c, i32 1
  %v6 = sdiv i1 %v5, %d
  %v7 = extractelement <4 x i1> %c, i32 0
  %v8 = and i1 false, %v7
  %v9 = insertelement <4 x i1> %c4, i1 %v2, i32 0
  %v10 = insertelement <4 x i1> %v9, i1 %v4, i32 1
  %v11 = insertelement <4 x i1> %v10, i1 %v6, i32 2
  %v12 = insertelement <4 x i1> %v11, i1 %v8, i32 3
  ret void
}
