; expect: incorrect
; An `or` moves before two `trunc`s and keeps its `disjoint`.
; RUN: opt -passes=vector-combine -S %s

target triple = "x86_64-unknown-linux-gnu"

define <2 x i1> @f(<2 x i8> %x, <2 x i8> %y) {
entry:
  %v1 = trunc <2 x i8> %x to <2 x i1>
  %v2 = trunc <2 x i8> %y to <2 x i1>
  %v3 = or disjoint <2 x i1> %v1, %v2
  ret <2 x i1> %v3
}
