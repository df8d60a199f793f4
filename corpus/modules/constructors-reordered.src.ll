; expect: incorrect
; reason: priority
; The lower priority runs first.
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @a, ptr null }, { i32, ptr, ptr } { i32 2, ptr @b, ptr null }]
@g = global i32 0
define internal void @a() {
  store i32 1, ptr @g
  ret void
}
define internal void @b() {
  store i32 2, ptr @g
  ret void
}
