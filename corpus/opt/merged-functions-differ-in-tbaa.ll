; expect: incorrect
; Two functions are merged, though only one has `!tbaa` on a store.
; RUN: opt -passes=mergefunc -S %s

define void @h0(ptr %p) {
entry:
  store i32 0, ptr %p, align 1, !tbaa !3
  %v1 = load i32, ptr %p, align 1, !tbaa !5
  ret void
}

define void @h1(ptr %p) {
entry:
  store i32 0, ptr %p, align 1
  %v1 = load i32, ptr %p, align 1, !tbaa !5
  ret void
}

!0 = !{!"types"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!2, !2, i64 0}
!4 = !{!"float", !1, i64 0}
!5 = !{!4, !4, i64 0}
