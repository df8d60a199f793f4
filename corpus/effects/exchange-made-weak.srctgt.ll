; expect: incorrect
; A weak one may fail for no reason.
define i32 @src(ptr %p, ptr %q) {
  %x = cmpxchg ptr %q, i32 0, i32 1 monotonic monotonic
  %r = extractvalue { i32, i1 } %x, 0
  ret i32 %r
}

define i32 @tgt(ptr %p, ptr %q) {
  %x = cmpxchg weak ptr %q, i32 0, i32 1 monotonic monotonic
  %r = extractvalue { i32, i1 } %x, 0
  ret i32 %r
}
