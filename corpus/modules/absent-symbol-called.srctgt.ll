; expect: proved
; promise: linkage extern_weak
; A function that was called is there.
declare extern_weak void @g()
define i1 @src() {
  call void @g()
  %c = icmp ne ptr @g, null
  ret i1 %c
}
define i1 @tgt() {
  call void @g()
  ret i1 true
}
