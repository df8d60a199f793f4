; expect: incorrect
; The target makes a promise that does not hold on every input.
; promise: value align
define i2 @src(ptr %p) {
  %a = ptrtoint ptr %p to i2
  ret i2 %a
}

define i2 @tgt(ptr align 4 %p) {
  %a = ptrtoint ptr %p to i2
  ret i2 %a
}
