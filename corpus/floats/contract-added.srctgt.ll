; expect: incorrect
; The target may fuse the two, and round once.
define float @src(float %x, float %y, float %z) {
  %p = fmul float %x, %y
  %r = fsub float %z, %p
  ret float %r
}

define float @tgt(float %x, float %y, float %z) {
  %p = fmul contract float %x, %y
  %r = fsub contract float %z, %p
  ret float %r
}
