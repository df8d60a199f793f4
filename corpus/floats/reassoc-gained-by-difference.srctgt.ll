; expect: incorrect
; With the new flags, the target may cancel %b.
define float @src(float %a, float %b) {
  %t = fadd float %a, %b
  %r = fsub float %t, %b
  ret float %r
}

define float @tgt(float %a, float %b) {
  %t = fadd reassoc float %a, %b
  %r = fsub reassoc float %t, %b
  ret float %r
}
