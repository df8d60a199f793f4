; expect: correct
; No error bound holds under reassoc.
define float @src(float %x, float %y, float %z) {
  %s = fadd reassoc nsz float %x, %y
  %r = fadd reassoc nsz float %s, %z
  ret float %r
}

define float @tgt(float %x, float %y, float %z) {
  %s = fadd reassoc nsz float %y, %z
  %r = fadd reassoc nsz float %x, %s
  ret float %r
}
