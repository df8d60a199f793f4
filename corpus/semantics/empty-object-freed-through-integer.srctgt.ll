; expect: correct
; An object of no bytes is still the one that lies at its address, so both sides may free it.
define void @src(ptr noundef %p) {
  %address = ptrtoint ptr %p to i64
  %again = inttoptr i64 %address to ptr
  call void @free(ptr %again)
  ret void
}

define void @tgt(ptr noundef %p) {
  %address = ptrtoint ptr %p to i64
  %same = add i64 %address, 0
  %again = inttoptr i64 %same to ptr
  call void @free(ptr %again)
  ret void
}

declare void @free(ptr)
