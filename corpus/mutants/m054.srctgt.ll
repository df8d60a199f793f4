; expect: incorrect
define i64 @src(i64 %a, i64 %b, i64 %c, ptr %p) {
  %v0 = or i64 %c, %a
  %k1 = icmp eq i64 %v0, 0
  %v1 = select i1 %k1, i64 %c, i64 %a
  %v2 = sub i64 %v1, %v0
  %v3 = ashr i64 %v2, 39
  %k4 = icmp ne i64 %v3, %v1
  %v4 = select i1 %k4, i64 %v3, i64 %a
  %v5 = add nsw i64 %v4, 1
  %v6 = xor i64 %c, 140737488355328
  %v7 = lshr i64 %c, 61
  %v8 = ashr i64 %v7, 41
  %v9 = add nuw i64 %v2, 12
  %v10 = xor i64 %b, 16
  %v11 = mul nuw i64 %v10, %b
  %v12 = mul i64 %v11, 8191
  %v13 = xor i64 %v12, %v0
  %v14 = xor i64 %v13, %v7
  %g = getelementptr i64, ptr %p, i64 %v14
  %l = load i64, ptr %g
  store i64 %v12, ptr %p
  ret i64 %l
}

define i64 @tgt(i64 %a, i64 %b, i64 %c, ptr %p) {
  %v0 = or i64 %c, %a
  %v7 = lshr i64 %c, 61
  %v10 = or i64 %b, 16
  %v11 = mul nuw i64 %v10, %b
  %v12 = mul i64 %v11, 8191
  %1 = xor i64 %v0, %v7
  %v14 = xor i64 %1, %v12
  %g = getelementptr i64, ptr %p, i64 %v14
  %l = load i64, ptr %g, align 4
  store i64 %v12, ptr %p, align 4
  ret i64 %l
}
