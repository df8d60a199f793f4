; expect: incorrect
; A pointer gets the alignment of an access at an odd offset from it.
; RUN: opt -passes=attributor -S %s

define ptr @f(ptr %a0, float %a4) {
entry:
  %v1 = getelementptr i8, ptr %a0, i64 1
  %v6 = getelementptr i8, ptr %v1, i64 1
  store float %a4, ptr %v6, align 2
  ret ptr %v1
}
