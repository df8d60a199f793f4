; expect: incorrect
; Another update may come between the two.
; reason: one step
define i32 @src(ptr %p, ptr %q) {
  %r = atomicrmw add ptr %q, i32 1 monotonic
  ret i32 %r
}

define i32 @tgt(ptr %p, ptr %q) {
  %r = load atomic i32, ptr %q monotonic, align 4
  %s = add i32 %r, 1
  store atomic i32 %s, ptr %q monotonic, align 4
  ret i32 %r
}
