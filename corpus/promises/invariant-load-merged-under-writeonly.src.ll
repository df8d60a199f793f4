; expect: correct
; The source reads the same bytes as constant and as write-only.
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define i32 @f(ptr writeonly %p, i8 %x) {
entry:
  %v1 = getelementptr i8, ptr %p, i8 %x
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %v1, i64 4, i1 false)
  %v2 = load i32, ptr %v1, align 1, !invariant.load !14
  ret i32 %v2
}

!14 = !{}
