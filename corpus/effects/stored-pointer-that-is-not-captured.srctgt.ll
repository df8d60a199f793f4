; expect: correct
; No copy of the parameter outlives the call, so the later callee cannot read the local.
declare void @f(ptr)
declare void @h()

define void @src() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @w(ptr %a)
  store i32 2, ptr %a
  call void @h()
  ret void
}

define void @tgt() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @w(ptr %a)
  call void @h()
  ret void
}

define void @w(ptr captures(none) %a) {
  %s = alloca ptr
  store ptr %a, ptr %s
  call void @f(ptr %s)
  ret void
}
