; expect: correct
; The scopes say that @get reads nothing that @work writes, not even what only callees can see.
declare i8 @get() nounwind willreturn memory(read)
declare void @work()

define i8 @src() {
  %a = call i8 @get(), !noalias !2
  call void @work(), !alias.scope !2
  %b = call i8 @get(), !noalias !2
  %r = sub i8 %a, %b
  ret i8 %r
}

define i8 @tgt() {
  call void @work(), !alias.scope !2
  ret i8 0
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
