; expect: correct
; The call rules out reads, so on both sides the copy need not be made.
; RUN: opt -passes='ipsccp' -S %s

define ptr @h0(ptr byval({ i8, i32 }) %p) {
entry:
  br i1 true, label %b1, label %b2

b1:
  %v1 = load ptr, ptr %p, align 1
  ret ptr %v1

b2:
  ret ptr null
}

define ptr @f(ptr %p) {
entry:
  %v1 = call ptr @h0(ptr byval({ i8, i32 }) %p) memory(write)
  ret ptr %v1
}
