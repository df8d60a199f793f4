; expect: correct
; The loop must end, so it can go.
; promise: loop llvm.loop.mustprogress
define void @src(i1 %c) {
  br label %loop
loop:
  br i1 %c, label %loop, label %end, !llvm.loop !0
end:
  ret void
}

define void @tgt(i1 %c) {
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
