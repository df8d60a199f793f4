; expect: incorrect
; si-peephole-sdwa turns a 16-bit arithmetic shift, whose high half is zero, into a byte
; select sign-extended to 32 bits.
; SHOWS: 14 16 17 18 19 20 21 22
; DOES NOT SHOW: none of the versions tried
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 %s -o -
; INPUT: x=0x8000 y=0
; RIGHT: 0xff80
; WRONG: 0xffffff80
; UPSTREAM: https://github.com/llvm/llvm-project/pull/198491

define i32 @sdwa_ashr_i16(i16 %x, i32 %y) {
  %s = ashr i16 %x, 8
  %z = zext i16 %s to i32
  %r = xor i32 %z, %y
  ret i32 %r
}
