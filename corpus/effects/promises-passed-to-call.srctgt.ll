; expect: correct
; What the caller promises holds of its callee.
define void @src() nofree nosync nounwind willreturn {
  call void @g()
  ret void
}

define void @tgt() {
  call void @g() nofree nosync nounwind willreturn
  ret void
}

declare void @g()
