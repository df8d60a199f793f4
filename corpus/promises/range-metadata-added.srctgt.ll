; expect: incorrect
; The target makes a promise that does not hold on every input.
; promise: metadata range
define i8 @src(ptr %p) {
  %x = load i8, ptr %p
  %y = and i8 %x, 7
  ret i8 %y
}

define i8 @tgt(ptr %p) {
  %x = load i8, ptr %p, !range !0
  %y = and i8 %x, 7
  ret i8 %y
}

!0 = !{i8 0, i8 8}
