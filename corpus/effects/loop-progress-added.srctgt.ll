; expect: incorrect
; The loop does not end if %c is true.
; reason: must make progress
; promise: loop llvm.loop.mustprogress
define void @src(i1 %c) {
  br label %loop
loop:
  br i1 %c, label %loop, label %end
end:
  ret void
}

define void @tgt(i1 %c) {
  br label %loop
loop:
  br i1 %c, label %loop, label %end, !llvm.loop !0
end:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
