; expect: incorrect
; One zero lane in an arm of a divisor rules out that arm in every lane.
; @tgt is the output of opt -passes=instcombine in LLVM 19.

target triple = "x86_64-unknown-linux-gnu"

define <2 x i8> @src(<2 x i8> %x, <2 x i1> %c) {
entry:
  %v1 = select <2 x i1> %c, <2 x i8> <i8 1, i8 1>, <2 x i8> <i8 0, i8 -1>
  %v2 = urem <2 x i8> %x, %v1
  ret <2 x i8> %v2
}

define <2 x i8> @tgt(<2 x i8> %x, <2 x i1> %c) {
entry:
  ret <2 x i8> zeroinitializer
}
