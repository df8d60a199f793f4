; expect: incorrect
; The f32 expansion of a 24-bit udiv can overestimate the quotient, and only corrects
; upward.
; SHOWS: 19 20 21 22
; DOES NOT SHOW: 14 16 17 18
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 %s -o -
; INPUT: x=0xfffffe y=3
; RIGHT: 5592404
; WRONG: 5592405
; UPSTREAM: https://github.com/llvm/llvm-project/pull/201186
; NOTE: The wrong value assumes the correctly rounded reciprocal of 3, 0x3eaaaaab. With
; 0x3eaaaaaa this input comes out right.

define i32 @udiv_24_bit_rounds_up(i32 %x, i32 %y) {
  %a = and i32 %x, 16777215
  %b = and i32 %y, 16777215
  %r = udiv i32 %a, %b
  ret i32 %r
}
