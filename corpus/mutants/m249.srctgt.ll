; expect: incorrect
define i16 @src(i16 %a, i16 %b, i16 %c, ptr %p) {
  %v0 = add i16 %c, %c
  %v1 = and i16 %v0, 31
  %v2 = or i16 %v1, %b
  %k3 = icmp ugt i16 %b, 16
  %v3 = select i1 %k3, i16 %v2, i16 11
  %k4 = icmp ult i16 %v3, -16843
  %v4 = select i1 %k4, i16 %v3, i16 %b
  %v5 = lshr i16 %v2, 6
  %k6 = icmp sgt i16 %v5, 15
  %v6 = select i1 %k6, i16 %v2, i16 %b
  %g = getelementptr inbounds i16, ptr %p, i16 %v6
  %l = load i16, ptr %g
  store i16 %v4, ptr %p
  ret i16 %l
}

define i16 @tgt(i16 %a, i16 %b, i16 %c, ptr %p) {
  %v0 = shl i16 %c, 1
  %v1 = and i16 %v0, 30
  %v2 = or i16 %v1, %b
  %k3 = icmp ugt i16 %b, 16
  %v3 = select i1 %k3, i16 %v2, i16 11
  %k4 = icmp ule i16 %v3, -16843
  %v4 = select i1 %k4, i16 %v3, i16 %b
  %k6 = icmp ugt i16 %b, 1023
  %v6 = select i1 %k6, i16 %v2, i16 %b
  %1 = sext i16 %v6 to i64
  %g = getelementptr inbounds i16, ptr %p, i64 %1
  %l = load i16, ptr %g, align 2
  store i16 %v4, ptr %p, align 2
  ret i16 %l
}
