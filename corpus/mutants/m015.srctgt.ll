; expect: incorrect
define i16 @src(i16 %a, i16 %b, i16 %c, ptr %p) {
  %v0 = lshr i16 %c, 9
  %v1 = or i16 %b, 15
  %v2 = add i16 %a, 8
  %v3 = shl i16 %v1, 3
  %v4 = mul i16 %v3, 32
  %v5 = shl i16 %v4, 15
  %k6 = icmp ne i16 %v0, 14
  %v6 = select i1 %k6, i16 %v4, i16 8
  ret i16 %v6
}

define i16 @tgt(i16 %a, i16 %b, i16 %c, ptr %p) {
  %v1 = shl i16 %b, 8
  %v3 = or i16 %v1, 3840
  %v0.mask = and i16 %c, -512
  %k6.not = icmp eq i16 %v0.mask, 7232
  %v6 = select i1 %k6.not, i16 8, i16 %v3
  ret i16 %v6
}
