declare void @a()
declare void @b()
define void @f(i1 %c) {
  %p = select i1 %c, ptr @a, ptr @b
  call void %p(), !callees !0
  ret void
}
!0 = !{ptr @b}
