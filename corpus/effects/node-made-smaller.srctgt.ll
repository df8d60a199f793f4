; expect: incorrect
; The caller may use all 32 bytes.
declare ptr @malloc(i64)

define void @src(ptr %p, i32 %x) {
  %a = call ptr @malloc(i64 32)
  store ptr %a, ptr %p
  ret void
}

define void @tgt(ptr %p, i32 %x) {
  %a = call ptr @malloc(i64 24)
  store ptr %a, ptr %p
  ret void
}
