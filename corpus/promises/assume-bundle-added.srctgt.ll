; expect: incorrect
; The target makes a promise that does not hold on every input.
; promise: bundle nonnull
define i1 @src(ptr %p) {
  call void @llvm.assume(i1 true)
  %c = icmp eq ptr %p, null
  ret i1 %c
}

define i1 @tgt(ptr %p) {
  call void @llvm.assume(i1 true) ["nonnull"(ptr %p)]
  %c = icmp eq ptr %p, null
  ret i1 %c
}

declare void @llvm.assume(i1)
