; expect: correct
; Nothing reads what the callee writes.
define void @src() {
  %a = alloca i32
  call void @fill(ptr %a)
  ret void
}

define void @tgt() {
  ret void
}

declare void @fill(ptr captures(none)) nounwind willreturn memory(argmem: write)
