; expect: incorrect
; The callee has state, so its calls cannot be merged.
define void @src() {
  call void @g()
  call void @g()
  ret void
}

define void @tgt() {
  call void @g()
  ret void
}

declare void @g() nounwind willreturn memory(inaccessiblemem: readwrite)
