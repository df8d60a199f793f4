; expect: correct
; The byte may be part of a pointer, which the source tears and the target leaves whole.
; reason: provenance in memory is approximated
define void @src(ptr %p) {
  %v = load i8, ptr %p
  store i8 %v, ptr %p
  ret void
}

define void @tgt(ptr %p) {
  ret void
}
