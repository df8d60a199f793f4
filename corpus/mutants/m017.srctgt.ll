; expect: correct
define i32 @src(i32 %a, i32 %b, i32 %c, ptr %p) {
  %v0 = or i32 %c, 32768
  %v1 = add i32 %v0, %b
  %v2 = lshr i32 %v1, 4
  %v3 = add i32 %v0, %v0
  %k4 = icmp ne i32 %v2, 4095
  %v4 = select i1 %k4, i32 %v2, i32 -1361343290
  %v5 = add i32 %v4, 11
  %v6 = add i32 %v5, 12
  %v7 = shl i32 %v6, 26
  %v8 = ashr i32 %v7, 23
  %v9 = or i32 %v8, %b
  %v10 = lshr i32 %v9, 9
  %k11 = icmp ugt i32 %v3, 2
  %v11 = select i1 %k11, i32 %v10, i32 1
  %v12 = ashr i32 %v11, 26
  %v13 = add i32 %v12, %c
  %v14 = or i32 %v7, 16383
  %v15 = mul nsw i32 %v14, 1428274904
  ret i32 %v15
}

define i32 @tgt(i32 %a, i32 %b, i32 %c, ptr %p) {
  %v0 = or i32 %c, 32768
  %v1 = add i32 %v0, %b
  %v2 = lshr exact i32 %v1, 4
  %k4.not = icmp eq i32 %v2, 4095
  %1 = mul i32 %v2, 1610612736
  %2 = add i32 %1, -1164689112
  %v15 = select i1 %k4.not, i32 -90947288, i32 %2
  ret i32 %v15
}
