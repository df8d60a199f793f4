; expect: incorrect
; A store goes through an equal pointer that is marked `readnone`.
; @tgt is the output of opt -passes='default<O2>' in LLVM 16.

target triple = "x86_64-unknown-linux-gnu"

define void @src(i8 %x, ptr %p, ptr %q) {
entry:
  %v1 = icmp ne ptr %p, %q
  br i1 %v1, label %b1, label %b2

b1:
  ret void

b2:
  store i8 %x, ptr %q, align 1
  ret void
}

define void @tgt(i8 %x, ptr readnone %p, ptr writeonly %q) local_unnamed_addr #0 {
entry:
  %v1.not = icmp eq ptr %p, %q
  br i1 %v1.not, label %b2, label %common.ret

common.ret:
  ret void

b2:
  store i8 %x, ptr %p, align 1
  br label %common.ret
}

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: write) }
