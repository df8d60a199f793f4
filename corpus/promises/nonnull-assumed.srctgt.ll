; expect: correct
; Null would be poison.
; promise: value nonnull
define i1 @src(ptr nonnull %p) {
  %c = icmp eq ptr %p, null
  ret i1 %c
}

define i1 @tgt(ptr %p) {
  ret i1 false
}
