; expect: correct
; A constructor that is run at compile time needs no ordering.
@flag = global i8 0
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start, ptr null }]

define void @start() {
  store atomic i8 1, ptr @flag seq_cst, align 1
  ret void
}
