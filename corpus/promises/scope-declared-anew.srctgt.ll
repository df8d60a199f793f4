; expect: correct
; A scope says nothing of accesses from before its declaration.
; promise: metadata alias.scope
define void @src(ptr %p) {
  store i8 2, ptr %p
  ret void
}

define void @tgt(ptr %p) {
  store i8 1, ptr %p, !alias.scope !2
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  store i8 2, ptr %p, !noalias !2
  ret void
}

declare void @llvm.experimental.noalias.scope.decl(metadata)

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
