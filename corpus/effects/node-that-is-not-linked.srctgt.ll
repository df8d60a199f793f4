; expect: correct
; Nobody can reach the first node.
declare ptr @malloc(i64)

define void @src(ptr %p, i32 %x) {
  %a = call ptr @malloc(i64 8)
  store i32 %x, ptr %a
  %b = call ptr @malloc(i64 8)
  store ptr %a, ptr %b
  store ptr null, ptr %b
  store ptr %b, ptr %p
  ret void
}

define void @tgt(ptr %p, i32 %x) {
  %a = call ptr @malloc(i64 8)
  %b = call ptr @malloc(i64 8)
  store ptr null, ptr %b
  store ptr %b, ptr %p
  ret void
}
