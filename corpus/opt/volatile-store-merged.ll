; expect: incorrect
; A volatile store is merged into a wider plain one before it.
; RUN: opt -passes=dse -S %s

define void @f(ptr %p) {
entry:
  store i64 0, ptr %p, align 1
  store volatile i8 0, ptr %p, align 1
  ret void
}
