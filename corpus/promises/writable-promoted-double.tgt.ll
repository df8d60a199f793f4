define void @f(ptr noalias writable sret({ i64, double }) align 8 %s, i1 %c, i2 %n) {
e:
  %p = getelementptr i8, ptr %s, i64 8
  %p.promoted = load double, ptr %p, align 1
  br label %l

l:
  %0 = phi double [ %p.promoted, %e ], [ %1, %k ]
  %i = phi i2 [ 0, %e ], [ %j, %k ]
  br i1 %c, label %b, label %k

b:
  br label %k

k:
  %1 = phi double [ 1.000000e+00, %b ], [ %0, %l ]
  %j = add i2 %i, 1
  %d = icmp eq i2 %j, %n
  br i1 %d, label %x, label %l

x:
  %.lcssa = phi double [ %1, %k ]
  store double %.lcssa, ptr %p, align 1
  ret void
}
