; expect: incorrect
; The target makes a promise that does not hold on every input.
; promise: metadata invariant.group
define i32 @src(ptr %p, ptr %q) {
  %a = load i32, ptr %p
  store i32 2, ptr %q
  %b = load i32, ptr %p
  %d = sub i32 %a, %b
  ret i32 %d
}

define i32 @tgt(ptr %p, ptr %q) {
  %a = load i32, ptr %p, !invariant.group !0
  store i32 2, ptr %q
  %b = load i32, ptr %p, !invariant.group !0
  %d = sub i32 %a, %b
  ret i32 %d
}

!0 = !{}
