; expect: incorrect
; The callee can follow the pointer to a local that is dead.
declare void @f(ptr)

define void @src() {
  %a = alloca i32
  %s = alloca ptr
  call void @llvm.lifetime.start.p0(ptr %a)
  store ptr %a, ptr %s
  call void @f(ptr %s)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}

define void @tgt() {
  %a = alloca i32
  %s = alloca ptr
  call void @llvm.lifetime.start.p0(ptr %a)
  store ptr %a, ptr %s
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @f(ptr %s)
  ret void
}
