; expect: correct
; Keeping the low n bits is selected as V_BFE_U32, which reads a width of 32 as 0.
; SHOWS: 14 16 17 18 19
; DOES NOT SHOW: 20 21 22
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 %s -o -
; INPUT: x=7 n=32
; RIGHT: 7
; WRONG: 0
; UPSTREAM: https://github.com/llvm/llvm-project/pull/114279
; NOTE: Only n=32 differs; n outside 1..32 gives poison.

define i32 @isel_bfe_width_32(i32 %x, i32 %n) {
  %k = sub i32 32, %n
  %a = shl i32 %x, %k
  %r = lshr i32 %a, %k
  ret i32 %r
}
