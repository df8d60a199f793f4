; expect: incorrect
; x = 2^60 + 2^36 + 1 rounds differently through double.
define float @src(i64 %x) {
  %r = uitofp i64 %x to float
  ret float %r
}

define float @tgt(i64 %x) {
  %d = uitofp i64 %x to double
  %r = fptrunc double %d to float
  ret float %r
}
