; expect: incorrect
; An object may lie at null there.
define i32 @src() {
  %v = load i32, ptr addrspace(1) null
  ret i32 %v
}
define i32 @tgt() {
  unreachable
}
