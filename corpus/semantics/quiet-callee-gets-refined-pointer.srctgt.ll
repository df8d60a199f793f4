; expect: correct
; Where the source passes poison, the callee cannot be one that reads.
declare void @quiet(ptr) memory(argmem: readwrite) willreturn

define void @src(ptr %p, i8 %x) {
  %q = getelementptr inbounds nuw i8, ptr %p, i8 %x
  call void @quiet(ptr %q)
  ret void
}

define void @tgt(ptr %p, i8 %x) {
  %q = getelementptr nuw i8, ptr %p, i8 %x
  call void @quiet(ptr %q)
  ret void
}
