; expect: correct
; An unsigned division is narrowed because its operands have many sign bits.
; SHOWS: 14 16 17 18 19
; DOES NOT SHOW: 20 21 22
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 %s -o -
; INPUT: x=-128 y=1
; RIGHT: 0xffffff80
; WRONG: 0x7f
; UPSTREAM: https://github.com/llvm/llvm-project/pull/119325

define i32 @udiv_of_sign_extended(i8 %x, i8 %y) {
  %a = sext i8 %x to i32
  %b = sext i8 %y to i32
  %r = udiv i32 %a, %b
  ret i32 %r
}
