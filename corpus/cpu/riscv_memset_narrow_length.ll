; expect: incorrect
; The length goes to memset with whatever lies above its eight bits.
; RUN: llc -mtriple=riscv64-linux-gnu < %s
define void @f(ptr %p, i8 %byte, i8 %length) {
  call void @llvm.memset.p0.i8(ptr %p, i8 %byte, i8 %length, i1 false)
  ret void
}

declare void @llvm.memset.p0.i8(ptr, i8, i8, i1)
