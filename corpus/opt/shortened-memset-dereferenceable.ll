; expect: incorrect
; A `memset` that starts later keeps its `dereferenceable` size.
; @tgt is the output of opt -passes='default<O2>' in LLVM 19.

target triple = "x86_64-unknown-linux-gnu"

define void @src(ptr %p, i8 %x, i8 %y) {
entry:
  call void @llvm.memset.p0.i64(ptr %p, i8 %x, i64 2, i1 false)
  store i8 %y, ptr %p, align 1
  ret void
}

define void @tgt(ptr nocapture writeonly %p, i8 %x, i8 %y) local_unnamed_addr #0 {
entry:
  %0 = getelementptr inbounds i8, ptr %p, i64 1
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 1 dereferenceable(2) %0, i8 %x, i64 1, i1 false)
  store i8 %y, ptr %p, align 1
  ret void
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: write) }
