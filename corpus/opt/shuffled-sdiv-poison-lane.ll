; expect: incorrect
; A poison lane of a shuffle moves into a divisor.
; @tgt is the output of opt -passes=vector-combine in LLVM 16.

target triple = "x86_64-unknown-linux-gnu"

define <2 x i8> @src(<2 x i8> %x, <2 x i8> %y, <2 x i8> %z) {
entry:
  %v1 = sdiv <2 x i8> %x, %y
  %v2 = sdiv <2 x i8> %x, %z
  %v3 = shufflevector <2 x i8> %v1, <2 x i8> %v2, <2 x i32> <i32 poison, i32 0>
  ret <2 x i8> %v3
}

define <2 x i8> @tgt(<2 x i8> %x, <2 x i8> %y, <2 x i8> %z) {
entry:
  %0 = shufflevector <2 x i8> %x, <2 x i8> poison, <2 x i32> <i32 undef, i32 0>
  %1 = shufflevector <2 x i8> %y, <2 x i8> %z, <2 x i32> <i32 undef, i32 0>
  %v3 = sdiv <2 x i8> %0, %1
  ret <2 x i8> %v3
}
