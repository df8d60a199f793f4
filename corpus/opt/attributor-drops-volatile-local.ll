; expect: incorrect
; A call goes, though it makes a volatile store to its own `alloca`.
; RUN: opt -passes=attributor -S %s

define void @h1() {
entry:
  %v0 = alloca [2 x i32], align 1
  store volatile float 0.000000e+00, ptr %v0, align 1
  ret void
}

define void @f() {
entry:
  call void @h1()
  ret void
}
