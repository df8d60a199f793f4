; expect: incorrect
; c & ~a, written with a shared subexpression, gets a V_BITOP3_B32 table that computes
; c.
; SHOWS: 20 21 22
; DOES NOT SHOW: none of the versions tried (14 16 17 18 19 do not know gfx950)
; RUN: llc -mtriple=amdgcn -mcpu=gfx950 %s -o -
; INPUT: a=1 b=0 c=3
; RIGHT: 2
; WRONG: 3
; UPSTREAM: https://github.com/llvm/llvm-project/pull/198556
; NOTE: The symptom matches that fix, but no llc containing it was available to confirm.

define i32 @isel_bitop3_shared_operand(i32 %a, i32 %b, i32 %c) {
  %t = xor i32 %c, %a
  %u = and i32 %t, %a
  %v = xor i32 %t, %u
  %r = and i32 %v, %c
  ret i32 %r
}
