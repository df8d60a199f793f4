; expect: incorrect
; The callee expects the pointer to its result in a place of its own.
declare void @t(ptr)
define void @f(ptr %p) {
  call void @t(ptr sret(i32) %p)
  ret void
}
