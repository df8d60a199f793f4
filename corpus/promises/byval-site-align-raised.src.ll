; expect: unproved
; byval: align is also the known alignment of the pointer at the call site.
declare void @h(ptr byval(i32) align 8)
define void @f(ptr align 4 %p) {
  %a = alloca i32, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 4, i1 false)
  call void @h(ptr byval(i32) align 8 %a)
  ret void
}
