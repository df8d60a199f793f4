; expect: correct
define i32 @src(i32 %a, i32 %b, i32 %c, ptr %p) {
  %v0 = add i32 %c, 1024
  %v1 = mul i32 %v0, %v0
  %v2 = and i32 %v1, 1953735577
  %v3 = lshr i32 %v2, 12
  %k4 = icmp sgt i32 %v3, %v3
  %v4 = select i1 %k4, i32 %v2, i32 %v1
  %v5 = add i32 %v4, -582032518
  %v6 = shl i32 %v5, 16
  %v7 = and i32 %v6, 1062883857
  %k8 = icmp ult i32 %v7, 65536
  %v8 = select i1 %k8, i32 %v7, i32 1
  %v9 = add nsw i32 %v8, %v8
  %v10 = xor i32 %v9, %v0
  %v11 = ashr i32 %c, 7
  %v12 = and i32 %v11, %v3
  %k13 = icmp ne i32 %c, 127
  %v13 = select i1 %k13, i32 %v3, i32 %v9
  %v14 = sub i32 %v13, -1066726339
  ret i32 %v14
}

define i32 @tgt(i32 %a, i32 %b, i32 %c, ptr %p) {
  %v0 = add i32 %c, 1024
  %v1 = mul i32 %v0, %v0
  %v2 = lshr i32 %v1, 12
  %v3 = and i32 %v2, 476986
  %v5 = shl i32 %v1, 16
  %v6 = add i32 %v5, 595197952
  %v7 = and i32 %v6, 1062862848
  %k8.not = icmp ule i32 %v7, 0
  %v9 = select i1 %k8.not, i32 0, i32 2
  %k13.not = icmp eq i32 %c, 127
  %v13 = select i1 %k13.not, i32 %v9, i32 %v3
  %v14 = add nuw nsw i32 %v13, 1066726339
  ret i32 %v14
}
