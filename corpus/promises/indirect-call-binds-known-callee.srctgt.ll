; expect: correct
; What an indirect call promises holds also where it reaches a function that is called by name.
declare void @take(ptr)

define void @src(ptr %p, ptr %other, i1 %c) {
  call void @take(ptr null)
  %callee = select i1 %c, ptr %other, ptr @take
  call void %callee(ptr captures(none) %p)
  ret void
}

define void @tgt(ptr captures(none) %p, ptr %other, i1 %c) {
  call void @take(ptr null)
  %callee = select i1 %c, ptr %other, ptr @take
  call void %callee(ptr captures(none) %p)
  ret void
}
