; expect: incorrect
define i8 @src(i8 %a, i8 %b, i8 %c, ptr %p) {
  %k0 = icmp sgt i8 %c, %a
  %v0 = select i1 %k0, i8 %c, i8 4
  %v1 = and i8 %v0, 12
  %v2 = sub i8 %v1, %v0
  %v3 = sub nuw i8 %v2, %v1
  %v4 = xor i8 %b, 60
  %v5 = or i8 %v4, 0
  %v6 = sub i8 %v5, 11
  %k7 = icmp ult i8 %a, 31
  %v7 = select i1 %k7, i8 %v6, i8 %v2
  %v8 = mul i8 %v2, 15
  %v9 = mul i8 %v8, -61
  %v10 = shl i8 %v8, 3
  %v11 = ashr i8 %v10, 2
  %v12 = and i8 %v0, 4
  %v13 = shl i8 %v12, 1
  ret i8 %v13
}

define i8 @tgt(i8 %a, i8 %b, i8 %c, ptr %p) {
  %k0 = icmp sgt i8 %c, %a
  %1 = shl i8 %c, 0
  %2 = and i8 %1, 8
  %v13 = select i1 %k0, i8 %2, i8 8
  ret i8 %v13
}
