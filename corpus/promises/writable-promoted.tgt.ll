define void @f(ptr noalias writable align 4 dereferenceable(4) %p, i8 %n) {
e:
  %p.promoted = load i32, ptr %p, align 4
  br label %l

l:
  %w1 = phi i32 [ %p.promoted, %e ], [ %w, %b ]
  %i = phi i8 [ 0, %e ], [ %j, %b ]
  %c = icmp ult i8 %i, %n
  br i1 %c, label %b, label %x

b:
  %w = add i32 %w1, 1
  %j = add i8 %i, 1
  br label %l

x:
  %w1.lcssa = phi i32 [ %w1, %l ]
  store i32 %w1.lcssa, ptr %p, align 4
  ret void
}
