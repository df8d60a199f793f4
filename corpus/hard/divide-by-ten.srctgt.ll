; expect: correct
; Multiplying by ceil(2^67 / 10) divides every 64-bit value exactly.
define i64 @src(i64 %x) {
  %r = udiv i64 %x, 10
  ret i64 %r
}

define i64 @tgt(i64 %x) {
  %w = zext i64 %x to i128
  %m = mul i128 %w, 14757395258967641293
  %h = lshr i128 %m, 67
  %r = trunc i128 %h to i64
  ret i64 %r
}
