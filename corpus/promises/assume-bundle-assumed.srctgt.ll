; expect: correct
; The pointer is assumed not to be null.
; promise: bundle nonnull
define i1 @src(ptr %p) {
  call void @llvm.assume(i1 true) ["nonnull"(ptr %p)]
  %c = icmp eq ptr %p, null
  ret i1 %c
}

define i1 @tgt(ptr %p) {
  ret i1 false
}

declare void @llvm.assume(i1)
