; expect: incorrect
; An unused result becomes `undef`, and keeps its `noundef`.
; RUN: opt -passes=attributor -S %s

declare void @unknown0()

define internal noundef i32 @h0() {
entry:
  call void @unknown0()
  ret i32 0
}

define void @f() {
entry:
  %v1 = call i32 @h0()
  ret void
}
