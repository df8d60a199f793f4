; expect: incorrect
; The caller expects the zeros of calloc.
declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)

define void @src(ptr %p, i32 %x) {
  %a = call ptr @calloc(i64 1, i64 32)
  store ptr %a, ptr %p
  ret void
}

define void @tgt(ptr %p, i32 %x) {
  %a = call ptr @malloc(i64 32)
  store ptr %a, ptr %p
  ret void
}
