; expect: correct
; LLVM drops a call that says it writes nothing, whatever its name.
declare void @free(ptr)

define void @src(ptr %p) {
  call void @free(ptr %p) nounwind willreturn memory(read)
  ret void
}

define void @tgt(ptr %p) {
  ret void
}
