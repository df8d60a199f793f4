; expect: incorrect
; The f32 expansion of a 24-bit udiv can overestimate the quotient, and only corrects
; upward.
; SHOWS: 19 20 21 22
; DOES NOT SHOW: 14 16 17 18
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 %s -o -
; INPUT: x=0xfffffe y=12291
; RIGHT: 1364
; WRONG: 1365
; UPSTREAM: https://github.com/llvm/llvm-project/pull/201186
; NOTE: This input fails with the correctly rounded reciprocal, and with the one in AMD's table for gfx11.

define i32 @udiv_24_bit_rounds_up(i32 %x, i32 %y) {
  %a = and i32 %x, 16777215
  %b = and i32 %y, 16777215
  %r = udiv i32 %a, %b
  ret i32 %r
}
