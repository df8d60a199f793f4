; expect: correct
; The source is defined only where the two are equal, and LLVM then takes the result for %p, so that %q is not captured.
; RUN: opt -passes=attributor -S %s

define ptr @f(ptr returned %p, ptr %q) {
entry:
  br i1 true, label %second, label %first
second:
  ret ptr %q
first:
  ret ptr %p
}
