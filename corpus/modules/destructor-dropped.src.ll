; expect: incorrect
; reason: leaves out a call
; Its call is gone.
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @init, ptr null }]
declare void @hello()
define internal void @init() {
  call void @hello()
  ret void
}
define i32 @unchanged(i32 %n) {
  %doubled = shl i32 %n, 1
  ret i32 %doubled
}
