; expect: incorrect
; An alloca gets the preferred alignment, so the source is defined.
define i64 @src() {
  %a = alloca i64
  store i64 1, ptr %a, align 8
  %v = load i64, ptr %a, align 8
  ret i64 %v
}

define i64 @tgt() {
  ret i64 2
}
