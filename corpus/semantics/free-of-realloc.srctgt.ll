; expect: correct
; If realloc fails, the source keeps the object, but it need not fail.
declare void @free(ptr)
declare ptr @realloc(ptr, i64)

define void @src(ptr %p) {
  %q = call ptr @realloc(ptr %p, i64 4)
  call void @free(ptr %q)
  ret void
}

define void @tgt(ptr %p) {
  call void @free(ptr %p)
  ret void
}
