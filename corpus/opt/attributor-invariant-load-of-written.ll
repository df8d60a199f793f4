; expect: incorrect
; A load gets `!invariant.load`, though the function writes that memory.
; RUN: opt -passes=attributor -S %s

define float @f(ptr %p, i8 %x) {
entry:
  %v1 = load ptr, ptr %p, align 1
  store i8 %x, ptr %v1, align 1
  %v2 = load float, ptr %v1, align 1
  ret float %v2
}
