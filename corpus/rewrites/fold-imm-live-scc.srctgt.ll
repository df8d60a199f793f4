; expect: incorrect
; fold-imm-ignore-scc: the scalar or also sets the condition bit; once it is a copy, the select reads the stale bit.

define i32 @src(i32 %x, i1 %stale) {
  %v = or i32 %x, 0
  %scc = icmp ne i32 %v, 0
  %r = select i1 %scc, i32 7, i32 9
  ret i32 %r
}

define i32 @tgt(i32 %x, i1 %stale) {
  %r = select i1 %stale, i32 7, i32 9
  ret i32 %r
}
