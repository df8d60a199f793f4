; expect: incorrect
; The select becomes fmaxnm, which gives a NaN for a signalling NaN, and not its other operand.
; RUN: llc -mtriple=aarch64-linux-gnu < %s
define float @f(float %x) {
  %isAbove = fcmp ogt float %x, -4.0
  %r = select i1 %isAbove, float %x, float -4.0
  ret float %r
}
