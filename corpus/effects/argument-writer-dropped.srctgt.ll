; expect: incorrect
; The callee writes through its argument.
define void @src(ptr %p) {
  call void @fill(ptr %p)
  ret void
}

define void @tgt(ptr %p) {
  ret void
}

declare void @fill(ptr captures(none)) nounwind willreturn memory(argmem: write)
