; expect: incorrect
; The access group of a call goes to the callee's accesses, which makes a loop of the callee parallel.
; RUN: opt -passes='cgscc(inline)' -S %s

define ptr @h0(ptr %p) {
entry:
  br label %b1

b1:
  %v1 = phi i8 [ 0, %entry ], [ %v2, %b1 ]
  store atomic i8 %v1, ptr %p monotonic, align 1
  %v2 = add i8 %v1, 1
  %v3 = icmp ne i8 %v2, 0
  br i1 %v3, label %b1, label %b2, !llvm.loop !10

b2:
  ret ptr %p
}

define ptr @f(ptr %p) {
entry:
  %v1 = call ptr @h0(ptr %p), !llvm.access.group !8
  ret ptr %v1
}

!8 = distinct !{}
!9 = !{!"llvm.loop.parallel_accesses", !8}
!10 = distinct !{!10, !9}
