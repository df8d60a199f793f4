; expect: incorrect
; callees Metadata: the merged call keeps the list of only one.
; promise: metadata callees
declare void @a()
declare void @b()
define void @f(i1 %c) {
  br i1 %c, label %t, label %e
t:
  call void @a()
  ret void
e:
  call void @b()
  ret void
}
!0 = !{ptr @b}
