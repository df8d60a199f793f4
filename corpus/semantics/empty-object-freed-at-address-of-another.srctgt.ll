; expect: correct
; An integer names one heap object, even one of no bytes, so both sides free the same.
define void @src(ptr noundef %p, i64 noundef %offset) {
  store i64 1, ptr %p
  %address = add i64 %offset, 8589934592
  %freed = inttoptr i64 %address to ptr
  call void @free(ptr %freed)
  ret void
}

define void @tgt(ptr noundef %p, i64 noundef %offset) {
  %address = add i64 8589934592, %offset
  %freed = inttoptr i64 %address to ptr
  store i64 1, ptr %p
  call void @free(ptr %freed)
  ret void
}

declare void @free(ptr)
