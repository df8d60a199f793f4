; expect: incorrect
; Threads of other groups rely on it.
; reason: weaker
define void @src(ptr %p, ptr %q) {
  store atomic i32 1, ptr %q syncscope("agent") monotonic, align 4
  ret void
}

define void @tgt(ptr %p, ptr %q) {
  store atomic i32 1, ptr %q syncscope("workgroup") monotonic, align 4
  ret void
}
