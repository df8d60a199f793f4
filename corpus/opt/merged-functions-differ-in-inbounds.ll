; expect: incorrect
; Two functions are merged, though only one has `inbounds`.
; RUN: opt -passes=mergefunc -S %s

define ptr @h0(ptr %p) {
entry:
  %v1 = getelementptr inbounds i8, ptr %p, i64 4
  ret ptr %v1
}

define ptr @h1(ptr %p) {
entry:
  %v1 = getelementptr i8, ptr %p, i64 4
  ret ptr %v1
}

define ptr @f(ptr %p) {
entry:
  %v1 = call ptr @h1(ptr %p)
  ret ptr %v1
}
