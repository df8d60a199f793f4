; expect: correct
; The local of an inlined callee is new on each trip.
define void @src(i2 %n) {
entry:
  br label %loop
loop:
  %i = phi i2 [ 0, %entry ], [ %next, %loop ]
  call void @work(), !llvm.access.group !0
  %next = add i2 %i, 1
  %more = icmp ne i2 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !1
done:
  ret void
}

define void @tgt(i2 %n) {
entry:
  %a = alloca i8
  br label %loop
loop:
  %i = phi i2 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 0, ptr %a, !llvm.access.group !0
  call void @llvm.lifetime.end.p0(ptr %a)
  %next = add i2 %i, 1
  %more = icmp ne i2 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !1
done:
  ret void
}

define void @work() {
  %a = alloca i8
  store i8 0, ptr %a
  ret void
}

declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)

!0 = distinct !{}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.parallel_accesses", !0}
