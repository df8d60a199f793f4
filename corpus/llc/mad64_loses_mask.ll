; expect: incorrect
; A 24-bit product becomes part of V_MAD_U64_U32 after its mask has been dropped.
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 %s -o -

define i64 @mad64_loses_mask(i64 %x, i64 %y) {
  %m = and i64 %y, 16777215
  %p = mul i64 %m, 2
  %r = add i64 %p, %x
  ret i64 %r
}
