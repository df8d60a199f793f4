; expect: correct
; A pointer that is loaded from across two words is based on no argument.
define ptr @src(ptr %p, ptr %q, i1 %c) {
  %v = load ptr, ptr %q, align 1
  %r = select i1 %c, ptr %p, ptr %v
  ret ptr %r
}

define ptr @tgt(ptr nofree readnone %p, ptr nofree readonly captures(none) %q, i1 %c) {
  %v = load ptr, ptr %q, align 1
  %r = select i1 %c, ptr %p, ptr %v
  ret ptr %r
}
