; expect: incorrect
; The target makes a promise that does not hold on every input.
; promise: metadata alias.scope
define i32 @src(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @tgt(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !2
  store i32 2, ptr %q, !noalias !2
  %v = load i32, ptr %p, !alias.scope !2
  ret i32 %v
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
