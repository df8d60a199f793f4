; expect: incorrect
; The callee may call it.
declare void @use(ptr)
define internal i32 @a() {
  ret i32 1
}
define void @f() {
  call void @use(ptr @a)
  ret void
}
