; expect: incorrect
; A store becomes a `memmove` before a call that may not return.
; RUN: opt -passes=memcpyopt -S %s

target triple = "x86_64-unknown-linux-gnu"

@g6 = external constant i64, align 8

define void @f(ptr %p, i8 %x) {
entry:
  %v1 = load { i8, i8, [4 x i16] }, ptr %p, align 1
  call void @any.isVoid.i8(i8 %x)
  store { i8, i8, [4 x i16] } %v1, ptr @g6, align 1
  ret void
}

declare void @any.isVoid.i8(i8)
