; expect: incorrect
; A store through `llvm.ptrmask` is taken to have the address of its operand.
; RUN: opt -passes=dse -S %s

target triple = "x86_64-unknown-linux-gnu"

define i8 @f(i8 %x, ptr %p, i8 %y, i64 %z) {
entry:
  %v1 = getelementptr i8, ptr %p, i8 %y
  %v2 = call ptr @llvm.ptrmask.p0.i64(ptr %v1, i64 %z)
  store i8 %x, ptr %v2, align 1
  store i8 %y, ptr %v1, align 1
  ret i8 %y
}

declare ptr @llvm.ptrmask.p0.i64(ptr, i64)
