; expect: correct
; A callee that reads nothing writes the same again.
define void @src() {
  call void @g()
  call void @g()
  ret void
}

define void @tgt() {
  call void @g()
  ret void
}

declare void @g() nounwind willreturn memory(write)
