; expect: correct
; Frozen variables become constant, whether they hold padding, undef or a pointer, and however other modules reach them.
; RUN: opt -passes='globalopt,instcombine' -S %s
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @init, ptr null }]
@record = internal global { i8, i16, i32 } { i8 0, i16 0, i32 undef }
@pointer = global ptr null
define internal void @init() {
  store i8 3, ptr @record
  store ptr @record, ptr @pointer
  %a = call ptr @llvm.invariant.start.p0(i64 8, ptr @record)
  %b = call ptr @llvm.invariant.start.p0(i64 8, ptr @pointer)
  ret void
}
define i8 @f() {
  call void @show(ptr @record)
  %p = load ptr, ptr @pointer
  %v = load i8, ptr %p
  ret i8 %v
}
declare void @show(ptr)
declare ptr @llvm.invariant.start.p0(i64, ptr)
