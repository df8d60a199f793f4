; expect: correct
; A call only reads the original of a copy.
declare void @take(ptr byval(i32))

define void @src(ptr %p) {
  call void @take(ptr byval(i32) %p)
  ret void
}

define void @tgt(ptr readonly captures(none) %p) {
  call void @take(ptr readonly byval(i32) captures(none) %p)
  ret void
}
