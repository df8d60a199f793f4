; expect: correct
; A NaN would be poison.
; promise: metadata nofpclass
define i1 @src(ptr %p) {
  %x = load half, ptr %p, !nofpclass !0
  %c = fcmp uno half %x, %x
  ret i1 %c
}

define i1 @tgt(ptr %p) {
  ret i1 false
}

!0 = !{i32 3}
