; expect: correct
; Nothing stands between them.
define void @src(ptr %p, ptr %q) {
  fence acquire
  fence release
  ret void
}

define void @tgt(ptr %p, ptr %q) {
  fence acq_rel
  ret void
}
