; expect: correct
define i32 @src(i32 %a, i32 %b, i32 %c, ptr %p) {
  %v0 = mul nsw i32 %b, %c
  %k1 = icmp sgt i32 %v0, 2
  %v1 = select i1 %k1, i32 %b, i32 16
  %v2 = add i32 %v1, 32767
  %v3 = add nuw i32 %v2, 6
  %v4 = mul i32 %v3, 134217728
  %k5 = icmp eq i32 %b, 8
  %v5 = select i1 %k5, i32 %v4, i32 1440032911
  %k6 = icmp slt i32 %v4, %c
  %v6 = select i1 %k6, i32 %v0, i32 -1982844627
  %v7 = add i32 %v6, 16
  %v8 = and i32 %v7, 536870912
  ret i32 %v8
}

define i32 @tgt(i32 %a, i32 %b, i32 %c, ptr %p) {
  %v0 = mul nsw i32 %b, %c
  %k1 = icmp sge i32 %v0, 2
  %1 = shl i32 %b, 27
  %2 = add i32 %1, 671088640
  %v4 = select i1 %k1, i32 %2, i32 -1476395008
  %k6 = icmp slt i32 %v4, %c
  %3 = add i32 %v0, 16
  %4 = and i32 %3, 536870912
  %v8 = select i1 %k6, i32 %4, i32 0
  ret i32 %v8
}
