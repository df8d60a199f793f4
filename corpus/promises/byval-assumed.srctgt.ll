; expect: correct
; The callee writes to a copy.
; promise: value byval
define void @src(ptr %p) {
  call void @write_copy(ptr byval(i8) %p)
  ret void
}

define void @tgt(ptr %p) {
  ret void
}

define void @write(ptr %p) {
  store i8 1, ptr %p
  ret void
}

define void @write_copy(ptr byval(i8) %p) {
  store i8 1, ptr %p
  ret void
}
