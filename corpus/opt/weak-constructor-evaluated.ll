; expect: incorrect
; A `weak` constructor is evaluated and dropped, though the linker may replace it.
; RUN: opt -passes=globalopt -S %s

@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start0, ptr null }]

define weak void @start0() {
entry:
  ret void
}

define void @f() {
entry:
  ret void
}
