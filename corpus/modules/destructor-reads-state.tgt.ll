@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @fin, ptr null }]
@g = internal global i32 0
declare void @e(i32)
define internal void @fin() {
  %v = load i32, ptr @g
  call void @e(i32 %v)
  ret void
}
define void @f(i32 %x) {
  ret void
}
