; expect: correct
; Nobody can tell whether a copy was made for a callee that reads no memory.
declare void @take(ptr byval(i32)) memory(write)

define void @src(ptr %p) {
  call void @take(ptr byval(i32) %p)
  ret void
}

define void @tgt(ptr readonly captures(none) %p) memory(write) {
  call void @take(ptr byval(i32) %p)
  ret void
}
