; expect: incorrect
; GlobalISel sign-extends the high word of a 64-bit value from the low word.
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -global-isel %s -o -

define i64 @gisel_sign_extend_high_word(i64 %x) {
  %s = shl i64 %x, 2
  %r = ashr i64 %s, 2
  ret i64 %r
}
