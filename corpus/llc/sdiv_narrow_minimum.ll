; expect: incorrect
; A narrow sdiv is sign-extended from too few bits, so the least dividend over -1 stays negative.
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 %s -o -

define i32 @sdiv_narrow_minimum(i32 %x, i32 %y) {
  %a = ashr i32 %x, 25
  %b = ashr i32 %y, 25
  %r = sdiv i32 %a, %b
  ret i32 %r
}
