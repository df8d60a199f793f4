; expect: incorrect
; A tail call may not use its caller's stack.
declare void @f(ptr)

define void @src() {
  %a = alloca i8
  call void @f(ptr %a)
  ret void
}

define void @tgt() {
  %a = alloca i8
  tail call void @f(ptr %a)
  ret void
}
