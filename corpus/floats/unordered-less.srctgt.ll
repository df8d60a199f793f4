; expect: correct
; ult is the negation of oge.
define i1 @src(float %x, float %y) {
  %r = fcmp ult float %x, %y
  ret i1 %r
}

define i1 @tgt(float %x, float %y) {
  %c = fcmp oge float %x, %y
  %r = xor i1 %c, true
  ret i1 %r
}
