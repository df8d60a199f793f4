; expect: incorrect
; A parameter is replaced by a global, so nothing is stored through the argument that a call marks `initializes`.
; RUN: opt -passes=ipsccp -S %s

@g1 = external global [2 x i32], align 4

define internal ptr @h0(ptr %p) {
entry:
  store i32 0, ptr %p, align 1
  ret ptr %p
}

define ptr @f() {
entry:
  %v1 = call ptr @h0(ptr initializes((0, 1)) @g1)
  ret ptr %v1
}
