; expect: incorrect
; The target may multiply by a rounded reciprocal.
define float @src(float %x, float %y) {
  %r = fdiv float %x, %y
  ret float %r
}

define float @tgt(float %x, float %y) {
  %r = fdiv arcp float %x, %y
  ret float %r
}
