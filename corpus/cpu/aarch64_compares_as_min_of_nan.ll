; expect: incorrect
; Two comparisons become one of fminnm's result, which is a NaN if either operand is a signalling one.
; RUN: llc -mtriple=aarch64-linux-gnu < %s
define i1 @f(float %x, float %y) {
  %first = fcmp ole float %x, 1.0
  %second = fcmp ole float %y, 1.0
  %either = or i1 %first, %second
  ret i1 %either
}
