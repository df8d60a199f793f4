; expect: incorrect
define i16 @src(i16 %a, i16 %b, i16 %c, ptr %p) {
  %k0 = icmp eq i16 %c, %c
  %v0 = select i1 %k0, i16 %a, i16 2048
  %v1 = mul i16 %a, 32
  %v2 = lshr i16 %v1, 14
  %v3 = and i16 %c, %c
  %v4 = or i16 %v3, 3
  %v5 = add nsw i16 %v3, 16
  %k6 = icmp ne i16 %v2, %v0
  %v6 = select i1 %k6, i16 %v2, i16 %v0
  %v7 = mul nuw i16 %v6, %v5
  %v8 = mul i16 %v7, 2
  %v9 = shl i16 %v8, 9
  %v10 = mul nuw i16 %v9, %v3
  ret i16 %v10
}

define i16 @tgt(i16 %a, i16 %b, i16 %c, ptr %p) {
  %1 = lshr i16 %a, 9
  %v2 = and i16 %1, 3
  %v5 = add nsw i16 %c, 16
  %v7 = mul nuw i16 %v2, %v5
  %v8 = shl i16 %v7, 14
  %v10 = mul nuw i16 %v8, %c
  ret i16 %v10
}
