; expect: incorrect
; The target makes a promise that does not hold on every input.
; promise: metadata nofpclass
define i1 @src(ptr %p) {
  %x = load half, ptr %p
  %c = fcmp uno half %x, %x
  ret i1 %c
}

define i1 @tgt(ptr %p) {
  %x = load half, ptr %p, !nofpclass !0
  %c = fcmp uno half %x, %x
  ret i1 %c
}

!0 = !{i32 3}
