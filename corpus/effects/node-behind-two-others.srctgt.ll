; expect: incorrect
; The caller can follow the list to its end.
declare ptr @malloc(i64)

define void @src(ptr %p, i32 %x) {
  %a = call ptr @malloc(i64 8)
  store i32 %x, ptr %a
  %b = call ptr @malloc(i64 8)
  store ptr %a, ptr %b
  %c = call ptr @malloc(i64 8)
  store ptr %b, ptr %c
  store ptr %c, ptr %p
  ret void
}

define void @tgt(ptr %p, i32 %x) {
  %a = call ptr @malloc(i64 8)
  store i32 0, ptr %a
  %b = call ptr @malloc(i64 8)
  store ptr %a, ptr %b
  %c = call ptr @malloc(i64 8)
  store ptr %b, ptr %c
  store ptr %c, ptr %p
  ret void
}
