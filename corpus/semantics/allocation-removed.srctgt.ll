; expect: correct
; An allocation need not fail.
declare ptr @malloc(i64)
declare void @free(ptr)

define i1 @src() {
  %p = call ptr @malloc(i64 4)
  %c = icmp eq ptr %p, null
  call void @free(ptr %p)
  ret i1 %c
}

define i1 @tgt() {
  ret i1 false
}
