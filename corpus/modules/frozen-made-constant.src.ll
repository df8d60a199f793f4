; expect: correct
; The constructor freezes the variable, so no other module may write it.
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @init, ptr null }]
@g = global [2 x i32] zeroinitializer
define internal void @init() {
  store i32 5, ptr @g
  %frozen = call ptr @llvm.invariant.start.p0(i64 8, ptr @g)
  ret void
}
define i32 @f() {
  %v = load i32, ptr @g
  ret i32 %v
}
declare ptr @llvm.invariant.start.p0(i64, ptr)
