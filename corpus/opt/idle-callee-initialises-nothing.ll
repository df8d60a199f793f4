; expect: correct
; Nothing is stored through `%p`, so the source has not initialised its byte either.
; RUN: opt -passes='cgscc(inline)' -S %s

define ptr @h0(ptr %p) {
entry:
  ret ptr %p
}

define ptr @f(i8 %x, ptr initializes((0, 1)) %p, ptr %q) {
entry:
  %v1 = call ptr @h0(ptr initializes((0, 4)) %p)
  store i8 %x, ptr %q, align 1
  ret ptr %v1
}
