; expect: incorrect
; An insertion out of range, which is poison, becomes a division by poison.
; @tgt is the output of opt -passes=vector-combine in LLVM 19.

target triple = "x86_64-unknown-linux-gnu"

define <2 x i8> @src(i8 %x) {
entry:
  %v1 = insertelement <2 x i8> <i8 0, i8 0>, i8 %x, i32 -1
  %v2 = udiv <2 x i8> %v1, <i8 1, i8 1>
  ret <2 x i8> %v2
}

define <2 x i8> @tgt(i8 %x) {
entry:
  %v2.scalar = udiv i8 %x, poison
  %v2 = insertelement <2 x i8> zeroinitializer, i8 %v2.scalar, i64 4294967295
  ret <2 x i8> %v2
}
