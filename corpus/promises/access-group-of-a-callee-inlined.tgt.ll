declare ptr @unknown0(ptr initializes((0, 1)))

define ptr @h0(ptr %p) {
entry:
  %v1 = call ptr @unknown0(ptr %p), !llvm.access.group !0
  ret ptr %v1
}

define ptr @f(ptr %p, i1 %c) {
entry:
  br label %b1

b1:
  %v1.i = call ptr @unknown0(ptr %p), !llvm.access.group !0
  br i1 %c, label %b1, label %b2, !llvm.loop !1

b2:
  ret ptr %v1.i
}

!0 = distinct !{}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.parallel_accesses", !0}
