; expect: incorrect
define i32 @src(i32 %a, i32 %b, i32 %c, ptr %p) {
  %v0 = mul i32 %c, %b
  %k1 = icmp ne i32 %v0, 936922682
  %v1 = select i1 %k1, i32 %b, i32 %b
  %k2 = icmp ne i32 %v1, 134217728
  %v2 = select i1 %k2, i32 %v0, i32 127
  %v3 = add i32 %v2, %c
  %k4 = icmp ult i32 %v3, 131071
  %v4 = select i1 %k4, i32 %v3, i32 3
  %v5 = xor i32 %v4, %v4
  %v6 = or i32 %v5, 5
  %v7 = and i32 %b, %c
  %v8 = shl i32 %v7, 25
  %v9 = xor i32 %v8, 134217728
  %v10 = or i32 %a, %a
  %k11 = icmp ne i32 %v10, 8191
  %v11 = select i1 %k11, i32 %v6, i32 1
  %v12 = and i32 %v9, %v11
  %k13 = icmp sgt i32 %v3, -838285699
  %v13 = select i1 %k13, i32 %v5, i32 %v2
  %k14 = icmp ugt i32 %v13, 8388608
  %v14 = select i1 %k14, i32 %v2, i32 7
  ret i32 %v14
}

define i32 @tgt(i32 %a, i32 %b, i32 %c, ptr %p) {
  %v0 = mul i32 %c, %b
  %k2.not = icmp eq i32 %b, 134217728
  %v2 = select i1 %k2.not, i32 127, i32 %v0
  %v3 = add nsw i32 %v2, %c
  %k13 = icmp slt i32 %v3, -838285698
  %k141 = icmp ugt i32 %v2, 8388608
  %k14 = and i1 %k13, %k141
  %v14 = select i1 %k14, i32 %v2, i32 7
  ret i32 %v14
}
