; expect: incorrect
; A `select` between a constant and a sum becomes a minimum or maximum, though the constant of the `add` has a poison lane.
; RUN: opt -passes=instcombine -S %s

target triple = "x86_64-unknown-linux-gnu"

define <2 x i8> @f(<2 x i8> %x) {
entry:
  %v1 = icmp sge <2 x i8> %x, <i8 0, i8 0>
  %v2 = add nsw <2 x i8> %x, <i8 poison, i8 -1>
  %v3 = select <2 x i1> %v1, <2 x i8> <i8 -1, i8 -1>, <2 x i8> %v2
  ret <2 x i8> %v3
}
