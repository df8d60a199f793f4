; expect: incorrect
; The unknown callee makes no such promise.
define void @src() {
  call void @g()
  ret void
}

define void @tgt() nofree {
  call void @g()
  ret void
}

declare void @g()
