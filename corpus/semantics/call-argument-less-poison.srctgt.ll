; expect: correct
; A callee that was given poison did not read through it.
declare void @f(ptr) memory(argmem: readwrite) willreturn

define void @src(ptr %p, i8 %x) {
  %q = getelementptr inbounds i8, ptr %p, i8 %x
  call void @f(ptr %q)
  ret void
}

define void @tgt(ptr %p, i8 %x) {
  %q = getelementptr i8, ptr %p, i8 %x
  call void @f(ptr %q)
  ret void
}
