; expect: correct
; An access may move into a critical section.
define i32 @src(ptr %p, ptr %q) {
  %r = load i32, ptr %p
  %f = load atomic i32, ptr %q acquire, align 4
  ret i32 %r
}

define i32 @tgt(ptr %p, ptr %q) {
  %f = load atomic i32, ptr %q acquire, align 4
  %r = load i32, ptr %p
  ret i32 %r
}
