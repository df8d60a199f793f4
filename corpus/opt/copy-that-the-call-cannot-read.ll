; expect: correct
; The call and its callee together rule out reads, so the copy need not be made.
; RUN: opt -passes='default<O2>' -S %s

define weak_odr void @h0(ptr byval({ i32, i32 }) %p) memory(argmem: read) null_pointer_is_valid {
entry:
  ret void
}

define void @f(ptr %p) {
entry:
  call void @h0(ptr byval({ i32, i32 }) %p) memory(write)
  ret void
}
