; expect: incorrect
; The first sum is not rounded to half.
; RUN: llc -mtriple=amdgcn -mcpu=gfx600 %s -o -

define half @half_excess_precision(half %x, half %y, half %z) {
  %s = fadd half %x, %y
  %r = fadd half %s, %z
  ret half %r
}
