; expect: incorrect
; The callee may use all 64 bytes.
declare void @f(ptr)

define void @src() {
  %a = alloca [64 x i8], align 16
  %s = alloca ptr
  store i32 1, ptr %a
  store ptr %a, ptr %s
  call void @f(ptr %s)
  ret void
}

define void @tgt() {
  %a = alloca [8 x i8], align 16
  %s = alloca ptr
  store i32 1, ptr %a
  store ptr %a, ptr %s
  call void @f(ptr %s)
  ret void
}
