; expect: incorrect
; ceil(2^66 / 7) is too coarse: x = 2^64 - 3 gives a quotient one too large.
define i64 @src(i64 %x) {
  %r = udiv i64 %x, 7
  ret i64 %r
}

define i64 @tgt(i64 %x) {
  %w = zext i64 %x to i128
  %m = mul i128 %w, 10540996613548315210
  %h = lshr i128 %m, 66
  %r = trunc i128 %h to i64
  ret i64 %r
}
