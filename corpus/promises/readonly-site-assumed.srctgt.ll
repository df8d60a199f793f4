; expect: correct
; The call says that memset does not write.
; promise: value readonly
define void @src(ptr %p, i64 %n) {
  call void @llvm.memset.p0.i64(ptr readonly %p, i8 0, i64 %n, i1 false)
  ret void
}

define void @tgt(ptr %p, i64 %n) {
  ret void
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
