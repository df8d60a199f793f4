; expect: correct
; One field is not the other.
; promise: metadata tbaa
define i32 @src(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !4
  store i32 2, ptr %q, !tbaa !5
  %v = load i32, ptr %p, !tbaa !4
  ret i32 %v
}

define i32 @tgt(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 1
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!"pair", !1, i64 0, !1, i64 4}
!4 = !{!3, !1, i64 0}
!5 = !{!3, !1, i64 4}
!6 = !{!1, !1, i64 0}
