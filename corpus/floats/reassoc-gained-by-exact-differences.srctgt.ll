; expect: correct
; Each grouping of these small integers gives the same number, which is not zero.
define float @src(i4 %m, i4 %n) {
  %a = uitofp i4 %m to float
  %b = uitofp i4 %n to float
  %t = fsub float %a, %b
  %u = fsub float 64.0, %t
  %r = fsub float %u, %b
  ret float %r
}

define float @tgt(i4 %m, i4 %n) {
  %a = uitofp i4 %m to float
  %b = uitofp i4 %n to float
  %t = fsub reassoc float %a, %b
  %u = fsub reassoc float 64.0, %t
  %r = fsub reassoc float %u, %b
  ret float %r
}
