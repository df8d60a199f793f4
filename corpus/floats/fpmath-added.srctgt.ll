; expect: incorrect
; The target may be off by more than half a unit.
define float @src(float %x, float %y) {
  %r = fdiv float %x, %y
  ret float %r
}

define float @tgt(float %x, float %y) {
  %r = fdiv float %x, %y, !fpmath !{float 2.5}
  ret float %r
}
