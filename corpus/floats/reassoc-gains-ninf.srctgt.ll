; expect: incorrect
; A rewrite may change the value, but may not add poison.
define float @src(float %x, float %y) {
  %r = fadd reassoc float %x, %y
  ret float %r
}

define float @tgt(float %x, float %y) {
  %r = fadd reassoc ninf float %x, %y
  ret float %r
}
