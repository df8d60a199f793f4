; expect: correct
; callees Metadata: calling a function that is not listed is undefined behaviour.
; promise: metadata callees
define i32 @a() {
  ret i32 1
}
define i32 @b() {
  ret i32 2
}
define i32 @f(i1 %c) {
  %p = select i1 %c, ptr @a, ptr @b
  %v = call i32 %p(), !callees !0
  ret i32 %v
}
!0 = !{ptr @a}
