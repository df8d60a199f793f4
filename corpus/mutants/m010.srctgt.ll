; expect: incorrect
define i64 @src(i64 %a, i64 %b, i64 %c, ptr %p) {
  %v0 = lshr i64 %a, 26
  %v1 = sub nuw i64 %v0, %b
  %v2 = xor i64 %v1, 13
  %v3 = sub nuw i64 %v2, %v1
  %v4 = and i64 %a, 4
  %v5 = ashr i64 %v4, 41
  %v6 = ashr i64 %v5, 36
  %k7 = icmp ugt i64 %v5, %v6
  %v7 = select i1 %k7, i64 %b, i64 9212693097490112816
  %v8 = or i64 %v7, 0
  %v9 = xor i64 %v8, %v0
  %v10 = mul i64 %v9, 16
  %g = getelementptr i64, ptr %p, i64 %v10
  %l = load i64, ptr %g
  store i64 %v1, ptr %p
  ret i64 %l
}

define i64 @tgt(i64 %a, i64 %b, i64 %c, ptr %p) {
  %v0 = lshr i64 %a, 26
  %v1 = sub nuw i64 %v0, %b
  %v9 = shl nuw nsw i64 %v0, 36
  %v10 = xor i64 %v9, -170863029834607872
  %g = getelementptr i64, ptr %p, i64 %v10
  %l = load i64, ptr %g, align 4
  store i64 %v1, ptr %p, align 4
  ret i64 %l
}
