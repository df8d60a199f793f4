; expect: incorrect
; The target writes a dead object.
define void @src() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 1, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}

define void @tgt() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  store i8 1, ptr %a
  ret void
}
