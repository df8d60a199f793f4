; expect: incorrect
; The caller can read the node, although it was written before its address was stored.
declare ptr @malloc(i64)

define void @src(ptr %p, i32 %x) {
  %a = call ptr @malloc(i64 16)
  store i32 %x, ptr %a
  store ptr %a, ptr %p
  ret void
}

define void @tgt(ptr %p, i32 %x) {
  %a = call ptr @malloc(i64 16)
  store ptr %a, ptr %p
  ret void
}
