; expect: correct
; The load moves into a caller that names its scope too. That may have bound it before.
; RUN: opt -passes='cgscc(argpromotion)' -S %s

declare void @unknown0()

define internal void @h0(ptr %p) {
entry:
  %v1 = load ptr, ptr %p, align 1, !noalias !8
  %v2 = load i8, ptr %v1, align 1
  ret void
}

define void @f(ptr %p) {
entry:
  call void @h0(ptr %p)
  call void @unknown0(), !alias.scope !17
  ret void
}

!5 = distinct !{!5, !6}
!6 = distinct !{!6}
!7 = distinct !{!7, !6}
!8 = !{!5, !7}
!13 = distinct !{!13, !14}
!14 = distinct !{!14}
!17 = !{!5, !13}
