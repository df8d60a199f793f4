; expect: incorrect
; The callee has the old convention.
define void @src() {
  call void @g()
  ret void
}

define void @tgt() {
  call fastcc void @g()
  ret void
}

declare void @g()
