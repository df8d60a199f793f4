; expect: correct
define i64 @src(i64 %a, i64 %b, i64 %c, ptr %p) {
  %v0 = or i64 %c, %b
  %v1 = and i64 %c, %b
  %v2 = xor i64 %c, 2251799813685247
  %k3 = icmp ugt i64 %a, %c
  %v3 = select i1 %k3, i64 %v0, i64 16777216
  %v4 = add i64 %a, %c
  %v5 = or i64 %v4, 1024
  %v6 = add i64 %v5, 524288
  %k7 = icmp ugt i64 %v6, %b
  %v7 = select i1 %k7, i64 %v6, i64 %v1
  %v8 = and i64 %v7, -6113703815347769849
  %v9 = mul i64 %v5, 0
  %v10 = and i64 %v9, 1
  %v11 = xor i64 %v10, 2147483648
  %v12 = or i64 %v11, %v8
  %g = getelementptr inbounds i64, ptr %p, i64 %v12
  %l = load i64, ptr %g
  store i64 %v0, ptr %p
  ret i64 %l
}

define i64 @tgt(i64 %a, i64 %b, i64 %c, ptr %p) {
  %v0 = or i64 %c, %b
  %v1 = and i64 %c, %b
  %v4 = add i64 %a, %c
  %v5 = or i64 %v4, 1024
  %v6 = add i64 %v5, 524288
  %k7 = icmp ugt i64 %v6, %b
  %v7 = select i1 %k7, i64 %v6, i64 %v1
  %v8 = and i64 %v7, -6113703817495253497
  %1 = getelementptr nuw i64, ptr %p, i64 %v8
  %g = getelementptr i8, ptr %1, i64 17179869184
  %l = load i64, ptr %g, align 4
  store i64 %v0, ptr %p, align 4
  ret i64 %l
}
