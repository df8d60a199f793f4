; expect: incorrect
; The pointer may be either function.
define void @src(ptr %f) {
  call void %f(), !callees !0
  ret void
}

define void @tgt(ptr %f) {
  call void @left()
  ret void
}

declare void @left()
declare void @right()
!0 = !{ptr @left, ptr @right}
