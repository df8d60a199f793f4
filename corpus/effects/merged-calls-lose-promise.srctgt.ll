; expect: correct
; The merged call promises what both did.
define void @src(i1 %c) {
  br i1 %c, label %one, label %other
one:
  call void @g() nounwind
  ret void
other:
  call void @g()
  ret void
}

define void @tgt(i1 %c) {
  call void @g()
  ret void
}

declare void @g()
