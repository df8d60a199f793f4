; expect: correct
; InstSimplify folds such a `select`, so no fault rests on it.
define void @src(ptr captures(none) %p, ptr %slot, i1 %c) {
  %q = select i1 %c, ptr %p, ptr poison
  store ptr %q, ptr %slot
  ret void
}

define void @tgt(ptr captures(none) %p, ptr %slot, i1 %c) {
  store ptr %p, ptr %slot
  ret void
}
