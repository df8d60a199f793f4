; expect: correct
define i32 @src(i32 %a, i32 %b, i32 %c, ptr %p) {
  %v0 = lshr i32 %c, 24
  %v1 = xor i32 %v0, 12
  %v2 = or i32 %v1, %c
  %v3 = xor i32 %v2, %v0
  %v4 = add i32 %v3, 12
  %v5 = ashr i32 %c, 28
  %v6 = and i32 %v2, %c
  %v7 = shl i32 %c, 27
  %v8 = add nuw i32 %b, %a
  %v9 = and i32 %v8, %v3
  %k10 = icmp sgt i32 %a, 4194304
  %v10 = select i1 %k10, i32 %v9, i32 5
  %v11 = add i32 %v6, %v4
  %k12 = icmp ne i32 %v11, %v1
  %v12 = select i1 %k12, i32 %v2, i32 -1200838712
  %v13 = add i32 %v10, 127
  %v14 = add i32 %v11, 2097152
  %v15 = or i32 %v14, %v14
  ret i32 %v15
}

define i32 @tgt(i32 %a, i32 %b, i32 %c, ptr %p) {
  %v0 = lshr i32 %c, 24
  %v1 = xor i32 %v0, 12
  %v2 = or i32 %v1, %c
  %v3 = xor i32 %v2, %v0
  %v4 = add nsw i32 %v3, 12
  %v11 = add i32 %c, %v4
  %v14 = add i32 %v11, 2097152
  ret i32 %v14
}
