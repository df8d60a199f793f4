; expect: incorrect
; Without nsz, the select becomes fmaxnm, which prefers +0 to -0.
; RUN: llc -mtriple=aarch64-linux-gnu < %s
define float @f(float %x, float %y) {
entry:
  %v1 = fcmp nnan ogt float %x, %y
  %v2 = select nnan i1 %v1, float %x, float %y
  ret float %v2
}
