; expect: correct
; Without the callee's align, the frozen value is the pointer itself, which is one of those that the source may return.
; RUN: opt -passes='cgscc(inline)' -S %s

define ptr @h0(ptr align 2 %p) {
entry:
  %v1 = freeze ptr %p
  ret ptr %v1
}

define ptr @f(ptr captures(address_is_null) %p) {
entry:
  %v1 = call ptr @h0(ptr %p)
  ret ptr %v1
}
