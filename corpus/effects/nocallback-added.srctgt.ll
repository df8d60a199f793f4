; expect: incorrect
; The callee may call back.
; reason: call it back
; promise: function nocallback
define void @src() {
  call void @g()
  ret void
}

define void @tgt() {
  call void @g() nocallback
  ret void
}

declare void @g()
