; expect: incorrect
; Callers pass the pointer to a result in a place of its own.
; promise: value sret
; reason: sret
define void @f(ptr sret(i64) %p) {
  store i64 1, ptr %p
  ret void
}
