; expect: correct
; What the tag reads never changes.
; promise: metadata tbaa
define i32 @src(ptr %p, ptr %q) {
  %a = load i32, ptr %p, !tbaa !3
  store i32 2, ptr %q
  %b = load i32, ptr %p, !tbaa !3
  %d = sub i32 %a, %b
  ret i32 %d
}

define i32 @tgt(ptr %p, ptr %q) {
  store i32 2, ptr %q
  ret i32 0
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0, i64 1}
