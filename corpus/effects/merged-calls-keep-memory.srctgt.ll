; expect: incorrect
; Only one of the calls made the promise.
define void @src(i1 %c) {
  br i1 %c, label %one, label %other
one:
  call void @g() memory(none)
  ret void
other:
  call void @g()
  ret void
}

define void @tgt(i1 %c) {
  call void @g() memory(none)
  ret void
}

declare void @g()
