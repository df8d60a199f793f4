; expect: correct
; It would do nothing.
; RUN: opt -passes='globalopt' -S %s
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @init, ptr null }]
declare i32 @__cxa_atexit(ptr, ptr, ptr)
define internal void @end(ptr %p) {
  ret void
}
define internal void @init() {
  %r = call i32 @__cxa_atexit(ptr @end, ptr null, ptr null)
  ret void
}
define i32 @f() {
  ret i32 0
}
