; expect: incorrect
; The caller gets a pointer to an object that is gone.
declare ptr @malloc(i64)
declare void @free(ptr)

define void @src(ptr %p, i32 %x) {
  %a = call ptr @malloc(i64 32)
  store ptr %a, ptr %p
  ret void
}

define void @tgt(ptr %p, i32 %x) {
  %a = call ptr @malloc(i64 32)
  store ptr %a, ptr %p
  call void @free(ptr %a)
  ret void
}
