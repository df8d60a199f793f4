; expect: incorrect
; A call that only reads goes, though it may never return.
; RUN: opt -passes=attributor -S %s

declare void @h0() local_unnamed_addr nounwind

define void @f() {
entry:
  call void @h0() memory(read)
  ret void
}
