; expect: incorrect
; The copy takes the write that was meant for the caller's memory.
; promise: value byval
define void @src(ptr %p) {
  %old = load i8, ptr %p
  store i8 1, ptr %p
  ret void
}

define void @tgt(ptr %p) {
  call void @write_copy(ptr byval(i8) %p)
  ret void
}

define void @write_copy(ptr byval(i8) %p) {
  store i8 1, ptr %p
  ret void
}
