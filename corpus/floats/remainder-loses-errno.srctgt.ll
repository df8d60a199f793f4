; expect: incorrect
; reason: errno
; fmod reports a zero divisor.
define float @src(float %x, float %y) {
  %r = call float @fmodf(float %x, float %y)
  ret float %r
}

define float @tgt(float %x, float %y) {
  %r = frem float %x, %y
  ret float %r
}

declare float @fmodf(float, float)
