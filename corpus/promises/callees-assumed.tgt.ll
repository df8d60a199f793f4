define i32 @a() {
  ret i32 1
}
define i32 @b() {
  ret i32 2
}
define i32 @f(i1 %c) {
  %p = select i1 %c, ptr @a, ptr @b
  %v = call i32 @a()
  ret i32 %v
}
!0 = !{ptr @a}
