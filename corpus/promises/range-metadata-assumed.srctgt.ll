; expect: correct
; The loaded value is below 8.
; promise: metadata range
define i8 @src(ptr %p) {
  %x = load i8, ptr %p, !range !0
  %y = and i8 %x, 7
  ret i8 %y
}

define i8 @tgt(ptr %p) {
  %x = load i8, ptr %p
  ret i8 %x
}

!0 = !{i8 0, i8 8}
