; expect: incorrect
; The target makes a promise that does not hold on every input.
; promise: metadata noalias
define i8 @src(ptr %p) {
  store i8 1, ptr %p, !alias.scope !2
  call void @ext()
  %v = load i8, ptr %p, !alias.scope !2
  ret i8 %v
}

define i8 @tgt(ptr %p) {
  store i8 1, ptr %p, !alias.scope !2
  call void @ext(), !noalias !2
  %v = load i8, ptr %p, !alias.scope !2
  ret i8 %v
}

declare void @ext() nounwind

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
