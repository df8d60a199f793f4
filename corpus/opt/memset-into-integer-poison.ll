; expect: incorrect
; A `memset` of one byte is merged into an integer, so it poisons the other bytes.
; RUN: opt -passes=sroa -S %s

target triple = "x86_64-unknown-linux-gnu"

define <2 x i32> @f(i64 %x, i8 %y) {
entry:
  %v1 = alloca i64, align 1
  store i64 %x, ptr %v1, align 1
  call void @llvm.memset.p0.i64(ptr %v1, i8 %y, i64 1, i1 false)
  %v2 = load <2 x i32>, ptr %v1, align 1
  ret <2 x i32> %v2
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
