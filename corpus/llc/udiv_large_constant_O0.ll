; expect: incorrect
; SelectionDAG takes 0xfffffffd for a small dividend, divides in f32 and masks the
; quotient to 10 bits.
; SHOWS: 14 16 17 18 19 20 21 22
; DOES NOT SHOW: none of the versions tried
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -O0 %s -o -
; INPUT: x=1
; RIGHT: 0xfffffffd
; WRONG: 0x3ff
; UPSTREAM: https://github.com/llvm/llvm-project/pull/196418

define i32 @udiv_large_constant_O0(i32 %x) {
  %b = and i32 %x, 1023
  %r = udiv i32 -3, %b
  ret i32 %r
}
