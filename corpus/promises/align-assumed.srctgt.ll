; expect: correct
; The low bits are clear.
; promise: value align
define i2 @src(ptr align 4 %p) {
  %a = ptrtoint ptr %p to i2
  ret i2 %a
}

define i2 @tgt(ptr %p) {
  ret i2 0
}
