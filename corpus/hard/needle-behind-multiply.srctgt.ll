; expect: incorrect
; Exactly one 64-bit x makes the hash equal the constant.
define i1 @src(i64 %x) {
  %a = xor i64 %x, 1234567
  %b = mul i64 %a, 6364136223846793005
  %c = add i64 %b, 99
  %r = icmp eq i64 %c, 81985529216486895
  ret i1 %r
}

define i1 @tgt(i64 %x) {
  ret i1 false
}
