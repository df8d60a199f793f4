; expect: incorrect
; The constant of a `sub` is negated before it is extended.
; RUN: opt -passes=separate-const-offset-from-gep -S %s

target triple = "nvptx64-nvidia-cuda"

define ptr @f(i8 %x, ptr %p) {
entry:
  %v1 = sub nsw i8 %x, -128
  %v2 = getelementptr i8, ptr %p, i8 %v1
  ret ptr %v2
}
