; expect: incorrect
; V_PERM_B32 takes the high bytes of an ashr for zeros.
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 %s -o -

define i32 @perm_of_arithmetic_shift(i32 %x, i32 %y) {
  %high = and i32 %y, -65536
  %low = ashr i32 %x, 16
  %r = or i32 %low, %high
  ret i32 %r
}
