; expect: correct
; The loop names a group of another function, which may or may not bind that function's store.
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
  %v1 = call ptr @h0(ptr %p)
  br i1 %c, label %b1, label %b2, !llvm.loop !2

b2:
  ret ptr %v1
}

!0 = distinct !{}
!1 = !{!"llvm.loop.parallel_accesses", !0}
!2 = distinct !{!2, !1}
