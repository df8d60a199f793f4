; expect: incorrect
; The result tells of the address.
; promise: value nocapture
define i1 @src(ptr %p, ptr %q) {
  %c = icmp eq ptr %p, %q
  ret i1 %c
}

define i1 @tgt(ptr captures(none) %p, ptr %q) {
  %c = icmp eq ptr %p, %q
  ret i1 %c
}
