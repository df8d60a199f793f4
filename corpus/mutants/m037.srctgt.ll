; expect: incorrect
define i64 @src(i64 %a, i64 %b, i64 %c, ptr %p) {
  %v0 = add nuw i64 %b, %b
  %v1 = and i64 %b, %v0
  %v2 = shl i64 %v1, 38
  %v3 = xor i64 %b, 7580963711431542232
  %v4 = add i64 %v3, 1152921504606846975
  %v5 = or i64 %v2, %v2
  %v6 = sub i64 %c, 4473766614712102372
  %k7 = icmp slt i64 %v6, 12
  %v7 = select i1 %k7, i64 %a, i64 %v2
  %v8 = or i64 %v7, %c
  %v9 = ashr i64 %v0, 11
  %v10 = xor i64 %c, 8589934591
  %v11 = or i64 %v10, %a
  %v12 = xor i64 %v10, -2954348630220125850
  %v13 = mul i64 %v12, 6
  %v14 = or i64 %v13, %v0
  %v15 = ashr i64 %v14, 62
  ret i64 %v15
}

define i64 @tgt(i64 %a, i64 %b, i64 %c, ptr %p) {
  %v0 = shl nuw i64 %b, 1
  %v12 = xor i64 %c, -2954348628913768807
  %v13 = mul i64 %v12, 6
  %v14 = or disjoint i64 %v13, %v0
  %v15 = ashr i64 %v14, 62
  ret i64 %v15
}
