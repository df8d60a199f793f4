; expect: incorrect
; The unknown callee makes no such promise.
define void @src() {
  call void @g()
  ret void
}

define void @tgt() nosync {
  call void @g()
  ret void
}

declare void @g()
