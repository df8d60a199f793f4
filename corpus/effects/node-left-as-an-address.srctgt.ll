; expect: correct
; The caller gets no right to read the node.
declare nonnull ptr @_Znwm(i64)

define void @src(ptr %o) {
  %a = call ptr @_Znwm(i64 4)
  store i32 1, ptr %a
  store ptr %a, ptr %o, !captures !0
  ret void
}

define void @tgt(ptr %o) {
  %a = call ptr @_Znwm(i64 4)
  store ptr %a, ptr %o, !captures !0
  ret void
}

!0 = !{!"address"}
