; expect: incorrect
; The object is gone by then.
declare void @free(ptr)

define i8 @src(ptr %p) {
  %v = load i8, ptr %p
  call void @free(ptr %p)
  ret i8 %v
}

define i8 @tgt(ptr %p) {
  call void @free(ptr %p)
  %v = load i8, ptr %p
  ret i8 %v
}
