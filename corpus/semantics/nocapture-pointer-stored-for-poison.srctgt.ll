; expect: incorrect
; Any pointer refines poison, but storing this one breaks a promise.
define void @src(ptr %slot, ptr captures(none) %kept) {
  store ptr poison, ptr %slot
  ret void
}

define void @tgt(ptr %slot, ptr captures(none) %kept) {
  store ptr %kept, ptr %slot
  ret void
}
