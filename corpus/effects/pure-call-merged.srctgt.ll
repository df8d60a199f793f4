; expect: correct
; If the first call returns, so does the second.
define void @src() {
  call void @g()
  call void @g()
  ret void
}

define void @tgt() {
  call void @g()
  ret void
}

declare void @g() memory(none)
