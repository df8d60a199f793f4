; expect: incorrect
; An `add` without `nsw` is split under the implicit extension of an `inbounds` index.
; RUN: opt -passes=separate-const-offset-from-gep -S %s

target triple = "nvptx64-nvidia-cuda"

define ptr @f(ptr %p, i8 %x) {
entry:
  %v1 = add i8 %x, 1
  %v2 = getelementptr inbounds i8, ptr %p, i8 %v1
  ret ptr %v2
}
