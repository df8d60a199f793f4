; expect: incorrect
; A program may replace these functions, so the calls must stay.
; promise: function nobuiltin
define void @src() {
  %p = call ptr @_Znwm(i64 4)
  call void @_ZdlPv(ptr %p)
  ret void
}

define void @tgt() {
  ret void
}

declare ptr @_Znwm(i64) nobuiltin
declare void @_ZdlPv(ptr) nobuiltin
