; expect: incorrect
; A race now gives undef.
; reason: plain
define i32 @src(ptr %p, ptr %q) {
  %r = load atomic i32, ptr %q unordered, align 4
  ret i32 %r
}

define i32 @tgt(ptr %p, ptr %q) {
  %r = load i32, ptr %q
  ret i32 %r
}
