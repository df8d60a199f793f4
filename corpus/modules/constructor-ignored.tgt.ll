@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @init, ptr null }]
@g = internal global i32 0
@h = global i32 0
define internal void @init() {
  store i32 5, ptr @g
  store i32 6, ptr @h
  ret void
}
define i32 @f() {
  %v = load i32, ptr @g
  ret i32 0
}
