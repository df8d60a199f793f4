; expect: incorrect
; Part of a `memcpy` becomes an integer load, so one poison byte spoils its neighbour.
; RUN: opt -passes=sroa -S %s

target triple = "x86_64-unknown-linux-gnu"

define i8 @f(ptr %p, i16 %x) {
entry:
  %v1 = alloca [16 x i16], align 1
  call void @llvm.memcpy.p0.p0.i64(ptr %v1, ptr %p, i64 8, i1 false)
  %v2 = load i8, ptr %v1, align 1
  store i16 %x, ptr %v1, align 1
  ret i8 %v2
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
