; expect: correct
; The callee can write the destination of the copy at once.
define void @src(ptr noalias writable dereferenceable(4) align 4 %p) {
  %a = alloca i32
  call void @fill(ptr %a)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 4, i1 false)
  ret void
}

define void @tgt(ptr noalias writable dereferenceable(4) align 4 %p) {
  call void @fill(ptr %p)
  ret void
}

declare void @fill(ptr captures(none) initializes((0, 4))) nounwind willreturn memory(argmem: write)
