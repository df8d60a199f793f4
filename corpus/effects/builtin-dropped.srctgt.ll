; expect: correct
; The calls say that they have their usual meaning.
; promise: function builtin
define void @src() {
  %p = call ptr @_Znwm(i64 4) builtin
  call void @_ZdlPv(ptr %p) builtin
  ret void
}

define void @tgt() {
  ret void
}

declare ptr @_Znwm(i64) nobuiltin
declare void @_ZdlPv(ptr) nobuiltin
