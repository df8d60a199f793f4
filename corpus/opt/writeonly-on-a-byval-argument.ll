; expect: correct
; LLVM takes the call's writeonly to say that the original is not read, which making the copy contradicts.
; RUN: opt -passes=attributor -S %s

define available_externally void @h0(ptr byval(i32) %p) {
  ret void
}

define void @f(ptr %p) {
  call void @h0(ptr byval(i32) writeonly %p)
  ret void
}
