; expect: incorrect
; Volatile accesses keep their number.
; reason: volatile
define void @src(ptr %p, ptr %q) {
  %a = alloca i32
  store volatile i32 0, ptr %a
  ret void
}

define void @tgt(ptr %p, ptr %q) {
  ret void
}
