; expect: correct
; A product of two short integers is exact, so fusing it changes nothing.
define float @src(i8 %a, i8 %b, float %z) {
  %x = sitofp i8 %a to float
  %y = sitofp i8 %b to float
  %p = fmul float %x, %y
  %d = fsub float %z, %p
  %r = fsub float %p, %d
  ret float %r
}

define float @tgt(i8 %a, i8 %b, float %z) {
  %x = sitofp i8 %a to float
  %y = sitofp i8 %b to float
  %p = fmul contract float %x, %y
  %d = fsub contract float %z, %p
  %r = fsub contract float %p, %d
  ret float %r
}
