; expect: incorrect
; A load of one lane becomes a `bitcast` of the whole vector, so another lane can poison it.
; RUN: opt -passes=gvn -S %s

target triple = "x86_64-unknown-linux-gnu"

define i8 @f(ptr %p, <2 x i8> %x) {
entry:
  store <2 x i8> %x, ptr %p, align 1
  %v1 = load i8, ptr %p, align 1
  ret i8 %v1
}
