; expect: incorrect
; The target makes a promise that does not hold on every input.
; promise: value nonnull
define i1 @src(ptr %p) {
  %c = icmp eq ptr %p, null
  ret i1 %c
}

define i1 @tgt(ptr nonnull %p) {
  %c = icmp eq ptr %p, null
  ret i1 %c
}
