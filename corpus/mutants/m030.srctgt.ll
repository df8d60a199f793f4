; expect: incorrect
define i64 @src(i64 %a, i64 %b, i64 %c, ptr %p) {
  %v0 = and i64 %a, 72057594037927936
  %v1 = lshr i64 %b, 13
  %v2 = add i64 %v1, %a
  %k3 = icmp ugt i64 %b, -9223372036854775808
  %v3 = select i1 %k3, i64 %b, i64 %c
  %v4 = xor i64 %c, 562949953421311
  %v5 = or i64 %v4, %a
  %v6 = add i64 %v4, %v3
  %v7 = sub nsw i64 %b, %v2
  %v8 = add i64 %v7, %c
  %v9 = and i64 %v2, 6
  %v10 = add i64 %a, %v5
  ret i64 %v10
}

define i64 @tgt(i64 %a, i64 %b, i64 %c, ptr %p) {
  %v4 = xor i64 %c, 562949953421311
  %v5 = or i64 %v4, %a
  %v10 = xor i64 %a, %v5
  ret i64 %v10
}
