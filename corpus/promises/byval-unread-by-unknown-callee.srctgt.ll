; expect: correct
; A callee that does not read its copy cannot see the store.
declare void @take(ptr byval(i8) readnone)

define void @src(i8 %x) {
  %a = alloca i8
  store i8 %x, ptr %a
  call void @take(ptr byval(i8) %a)
  ret void
}

define void @tgt(i8 %x) {
  %a = alloca i8
  call void @take(ptr byval(i8) %a)
  ret void
}
