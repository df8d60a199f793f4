; expect: correct
; Both loads give one value.
; promise: metadata invariant.group
define i32 @src(ptr %p, ptr %q) {
  %a = load i32, ptr %p, !invariant.group !0
  store i32 2, ptr %q
  %b = load i32, ptr %p, !invariant.group !0
  %d = sub i32 %a, %b
  ret i32 %d
}

define i32 @tgt(ptr %p, ptr %q) {
  store i32 2, ptr %q
  ret i32 0
}

!0 = !{}
