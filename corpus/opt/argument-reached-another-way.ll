; expect: correct
; The store may hit the object of an argument, but is not based on it, so the source breaks `memory(argmem)`.
; RUN: opt -passes='deadargelim' -S %s

declare ptr @unknown0()

define ptr @h0() {
entry:
  %v1 = call ptr @unknown0()
  store i8 0, ptr %v1, align 1
  ret ptr %v1
}

define ptr @h1(ptr %p) memory(argmem: readwrite) {
entry:
  %v1 = call ptr @h0()
  ret ptr %v1
}

define ptr @f(ptr %p) {
entry:
  %v1 = call ptr @h1(ptr %p)
  ret ptr %v1
}
