; expect: correct
; The unknown callee runs under memory(read), so it writes through no pointer.
declare void @unknown0(ptr)

define void @h0(ptr %p) memory(read) {
entry:
  call void @unknown0(ptr %p)
  ret void
}

define void @f(ptr %p) {
entry:
  call void @h0(ptr %p)
  ret void
}
