; expect: incorrect
define i8 @src(i8 %a, i8 %b, i8 %c, ptr %p) {
  %v0 = or i8 %c, %b
  %v1 = shl i8 %c, 1
  %k2 = icmp sgt i8 %v1, -128
  %v2 = select i1 %k2, i8 %v1, i8 7
  %v3 = lshr i8 %v0, 3
  %k4 = icmp sgt i8 %v3, %a
  %v4 = select i1 %k4, i8 %a, i8 -20
  %v5 = ashr i8 %v4, 4
  %k6 = icmp ne i8 %b, 4
  %v6 = select i1 %k6, i8 %v4, i8 4
  %v7 = ashr i8 %v6, 5
  %v8 = xor i8 %v1, %v5
  %v9 = lshr i8 %v1, 1
  %v10 = or i8 %v9, %v6
  ret i8 %v10
}

define i8 @tgt(i8 %a, i8 %b, i8 %c, ptr %p) {
  %v0 = or i8 %c, %b
  %v1 = and i8 %c, 119
  %v3 = lshr i8 %v0, 3
  %k4 = icmp sgt i8 %v3, %a
  %v4 = select i1 %k4, i8 %a, i8 -20
  %k6.not = icmp eq i8 %b, 4
  %v6 = select i1 %k6.not, i8 4, i8 %v4
  %v10 = or i8 %v1, %v6
  ret i8 %v10
}
