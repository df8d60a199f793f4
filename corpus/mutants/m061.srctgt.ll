; expect: incorrect
define i32 @src(i32 %a, i32 %b, i32 %c, ptr %p) {
  %v0 = or i32 %c, %a
  %v1 = or i32 %v0, 16
  %v2 = and i32 %b, %c
  %k3 = icmp ult i32 %v1, 268435456
  %v3 = select i1 %k3, i32 %v2, i32 11
  %v4 = ashr i32 %c, 4
  %k5 = icmp eq i32 %a, %c
  %v5 = select i1 %k5, i32 %a, i32 %c
  %v6 = mul nsw i32 %v3, %v5
  %v7 = add i32 %v6, 11
  ret i32 %v7
}

define i32 @tgt(i32 %a, i32 %b, i32 %c, ptr %p) {
  %v0 = or i32 %c, %a
  %v2 = and i32 %b, %c
  %k3 = icmp ule i32 %v0, 268435456
  %v3 = select i1 %k3, i32 %v2, i32 11
  %v6 = mul nsw i32 %v3, %c
  %v7 = add i32 %v6, 11
  ret i32 %v7
}
