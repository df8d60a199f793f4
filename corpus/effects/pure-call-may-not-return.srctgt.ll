; expect: incorrect
; A callee without effects may still never return.
define void @src() {
  call void @g()
  ret void
}

define void @tgt() {
  ret void
}

declare void @g() nounwind memory(none)
