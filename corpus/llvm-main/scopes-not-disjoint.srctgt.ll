; expect: incorrect
define i32 @src(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !3
  store i32 2, ptr %q, !alias.scope !4
  %v = load i32, ptr %p, !alias.scope !3
  ret i32 %v
}

define i32 @tgt(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !3
  store i32 2, ptr %q, !alias.scope !4
  ret i32 1
}

!0 = distinct !{!0, i1 false, !"f"}
!1 = distinct !{!1, !0, !"f: %p"}
!2 = distinct !{!2, !0, !"f: %q"}
!3 = !{!1}
!4 = !{!2}
