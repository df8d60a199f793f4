; expect: incorrect
define i64 @src(i64 %a, i64 %b, i64 %c, ptr %p) {
  %v0 = ashr i64 %b, 30
  %v1 = or i64 %v0, %a
  %v2 = xor i64 %v1, 16384
  %v3 = ashr i64 %c, 33
  %v4 = mul i64 %v3, 8589934591
  %v5 = sub i64 %v4, %v0
  %v6 = mul nsw i64 %v5, %v4
  %v7 = or i64 %v4, -2765008836840992132
  %v8 = sub i64 %v7, %c
  %v9 = add nuw i64 %v8, %v3
  %k10 = icmp eq i64 %v9, %b
  %v10 = select i1 %k10, i64 %v8, i64 0
  %v11 = add i64 %v10, %v5
  %v12 = shl i64 %v9, 3
  ret i64 %v12
}

define i64 @tgt(i64 %a, i64 %b, i64 %c, ptr %p) {
  %v3 = ashr i64 %c, 33
  %v4 = mul nsw i64 %v3, 8589934591
  %v7 = or i64 %v4, 1846677181586395772
  %v8 = sub nuw i64 %v7, %c
  %v9 = add i64 %v8, %v3
  %v12 = shl i64 %v9, 3
  ret i64 %v12
}
