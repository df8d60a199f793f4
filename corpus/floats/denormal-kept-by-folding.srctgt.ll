; expect: correct
; LLVM drops an identity although it would have flushed.
define float @src(float %x) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = fmul float %x, 1.0
  ret float %r
}

define float @tgt(float %x) "denormal-fp-math"="preserve-sign,preserve-sign" {
  ret float %x
}
