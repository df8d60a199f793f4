; expect: correct
; Alias analysis takes no account of where a scope is declared.
define i8 @src(ptr %p, ptr %q) {
  %v = load i8, ptr %p, !alias.scope !2
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  store i8 1, ptr %q, !noalias !2
  ret i8 %v
}

define i8 @tgt(ptr %p, ptr %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  store i8 1, ptr %q, !noalias !2
  %v = load i8, ptr %p, !alias.scope !2
  ret i8 %v
}

declare void @llvm.experimental.noalias.scope.decl(metadata)

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
