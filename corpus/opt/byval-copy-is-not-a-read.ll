; expect: incorrect
; A function gets `memory(write)`, though it reads an argument to pass it by value.
; RUN: opt -passes=function-attrs -S %s

declare void @h0(ptr byval({ i32, i32 })) memory(write)

define void @f(ptr %p) {
entry:
  call void @h0(ptr byval({ i32, i32 }) %p)
  ret void
}
