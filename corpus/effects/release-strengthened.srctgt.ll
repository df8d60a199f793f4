; expect: correct
; A stronger ordering allows fewer behaviours.
define void @src(ptr %p, ptr %q) {
  store atomic i32 1, ptr %q release, align 4
  ret void
}

define void @tgt(ptr %p, ptr %q) {
  store atomic i32 1, ptr %q seq_cst, align 4
  ret void
}
