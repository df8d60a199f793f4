; expect: incorrect
; An extension is distributed across a `trunc`.
; RUN: opt -passes=separate-const-offset-from-gep -S %s

target triple = "nvptx64-nvidia-cuda"

define ptr @f(i16 %x, ptr %p) {
entry:
  %v1 = sub nsw i16 %x, 1
  %v2 = trunc i16 %v1 to i8
  %v3 = getelementptr i8, ptr %p, i8 %v2
  ret ptr %v3
}
