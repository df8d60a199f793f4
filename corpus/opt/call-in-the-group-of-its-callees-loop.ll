; expect: correct
; The call's group may cover the accesses of its callee, whose loop then promises what is not so.
; RUN: opt -passes='cgscc(inline)' -S %s

define void @h0(ptr %p) {
entry:
  br label %b1

b1:
  %v1 = phi i8 [ 0, %entry ], [ %v2, %b1 ]
  store i8 %v1, ptr %p, align 1
  %v2 = add i8 %v1, 1
  %v3 = icmp ne i8 %v2, 0
  br i1 %v3, label %b1, label %b2, !llvm.loop !2

b2:
  ret void
}

define void @f(ptr %p) {
entry:
  call void @h0(ptr %p), !llvm.access.group !0
  ret void
}

!0 = distinct !{}
!1 = !{!"llvm.loop.parallel_accesses", !0}
!2 = distinct !{!2, !1}
