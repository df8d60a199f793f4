; expect: correct
; The callee makes each of the promises.
; promise: function nocallback
define void @src() {
  call void @g()
  ret void
}

define void @tgt() nofree nosync nounwind willreturn norecurse {
  call void @g()
  ret void
}

declare void @g() nofree nosync nounwind willreturn nocallback
