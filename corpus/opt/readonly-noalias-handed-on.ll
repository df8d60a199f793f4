; expect: correct
; The callee cannot write through a readonly pointer, so its caller writes nothing.
; RUN: opt -passes='function-attrs' -S %s

declare i8 @h1(ptr) memory(argmem: readwrite)

define i8 @f(ptr readonly noalias %p) {
entry:
  %v1 = call i8 @h1(ptr %p)
  ret i8 %v1
}
