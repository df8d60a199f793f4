; expect: incorrect
; Two functions are merged, though only one has alias scopes on its calls.
; RUN: opt -passes=mergefunc -S %s

declare ptr @unknown0(ptr initializes((0, 4)))

define ptr @h0(ptr %p) {
entry:
  %v1 = call ptr @unknown0(ptr %p), !alias.scope !5
  %v2 = call ptr @unknown0(ptr %v1), !noalias !5
  ret ptr %v2
}

define ptr @h1(ptr %p) {
entry:
  %v1 = call ptr @unknown0(ptr %p)
  %v2 = call ptr @unknown0(ptr %v1)
  ret ptr %v2
}

!3 = distinct !{!3, !4}
!4 = distinct !{!4}
!5 = !{!3}
