; expect: incorrect
; promise: linkage extern_weak
; If no module defines it, it is null.
@g = extern_weak global i32
define i1 @src() {
  %c = icmp ne ptr @g, null
  ret i1 %c
}
define i1 @tgt() {
  ret i1 true
}
