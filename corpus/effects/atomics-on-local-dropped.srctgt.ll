; expect: correct
; No other thread can reach the local.
define void @src(ptr %p, ptr %q) {
  %a = alloca i32
  store atomic i32 1, ptr %a seq_cst, align 4
  ret void
}

define void @tgt(ptr %p, ptr %q) {
  ret void
}
