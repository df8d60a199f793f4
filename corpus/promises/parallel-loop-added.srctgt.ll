; expect: incorrect
; The target makes a promise that does not hold on every input.
; promise: metadata llvm.access.group, loop llvm.loop.parallel_accesses
define void @src(ptr %p, ptr %q) {
  br label %loop
loop:
  %i = phi i64 [ 0, %0 ], [ 1, %loop ]
  %from = getelementptr i8, ptr %p, i64 %i
  %to = getelementptr i8, ptr %q, i64 %i
  %v = load i8, ptr %from, !llvm.access.group !0
  store i8 %v, ptr %to, !llvm.access.group !0
  %again = icmp eq i64 %i, 0
  br i1 %again, label %loop, label %end
end:
  ret void
}

define void @tgt(ptr %p, ptr %q) {
  br label %loop
loop:
  %i = phi i64 [ 0, %0 ], [ 1, %loop ]
  %from = getelementptr i8, ptr %p, i64 %i
  %to = getelementptr i8, ptr %q, i64 %i
  %v = load i8, ptr %from, !llvm.access.group !0
  store i8 %v, ptr %to, !llvm.access.group !0
  %again = icmp eq i64 %i, 0
  br i1 %again, label %loop, label %end, !llvm.loop !1
end:
  ret void
}

!0 = distinct !{}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.parallel_accesses", !0}
