; expect: incorrect
; It now runs after those of other modules.
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 101, ptr @init, ptr null }]
declare void @h()
define void @init() {
  call void @h()
  ret void
}
