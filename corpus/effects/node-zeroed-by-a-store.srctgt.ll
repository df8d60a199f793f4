; expect: correct
; The rest of the word lies past the end of the object.
declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)

define void @src(ptr %p, i32 %x) {
  %a = call ptr @calloc(i64 1, i64 4)
  store i32 0, ptr %a
  store ptr %a, ptr %p
  ret void
}

define void @tgt(ptr %p, i32 %x) {
  %a = call ptr @malloc(i64 4)
  store i32 0, ptr %a
  store ptr %a, ptr %p
  ret void
}
