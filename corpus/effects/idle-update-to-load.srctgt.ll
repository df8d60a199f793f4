; expect: correct
; The update changes nothing.
define i32 @src(ptr %p, ptr %q) {
  %r = atomicrmw or ptr %q, i32 0 acquire
  ret i32 %r
}

define i32 @tgt(ptr %p, ptr %q) {
  %r = load atomic i32, ptr %q acquire, align 4
  ret i32 %r
}
