; expect: incorrect
define i32 @src(i32 %a, i32 %b, i32 %c, ptr %p) {
  %k0 = icmp eq i32 %c, %a
  %v0 = select i1 %k0, i32 %a, i32 %a
  %v1 = lshr i32 %v0, 8
  %v2 = or i32 %v1, 7
  %v3 = sub nsw i32 %v2, %a
  %v4 = and i32 %v1, %v0
  %v5 = shl i32 %v4, 15
  %v6 = or i32 %v5, 0
  %v7 = and i32 %v6, %v3
  %k8 = icmp eq i32 %v3, %a
  %v8 = select i1 %k8, i32 %v7, i32 %v2
  %v9 = and i32 %v1, 2047
  %k10 = icmp eq i32 %v9, 16
  %v10 = select i1 %k10, i32 %v1, i32 6
  ret i32 %v10
}

define i32 @tgt(i32 %a, i32 %b, i32 %c, ptr %p) {
  %v1 = lshr i32 %a, 8
  %1 = and i32 %a, 524032
  %k10 = icmp ule i32 %1, 4096
  %v10 = select i1 %k10, i32 %v1, i32 6
  ret i32 %v10
}
