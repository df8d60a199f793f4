; expect: correct
; gep-swap-nonneg, inner step turning from vector to scalar: the sign of k is unknown, so both steps drop inbounds.

define <2 x ptr> @src(ptr %p, i64 %k) {
entry:
  br label %loop
loop:
  %i = phi <2 x i64> [ <i64 0, i64 1>, %entry ], [ %next, %loop ]
  %b = getelementptr inbounds i8, ptr %p, <2 x i64> %i
  %g = getelementptr inbounds i8, <2 x ptr> %b, i64 %k
  %next = add <2 x i64> %i, <i64 2, i64 2>
  %first = extractelement <2 x i64> %next, i32 0
  %more = icmp ult i64 %first, 4
  br i1 %more, label %loop, label %exit
exit:
  ret <2 x ptr> %g
}

define <2 x ptr> @tgt(ptr %p, i64 %k) {
entry:
  br label %loop
loop:
  %i = phi <2 x i64> [ <i64 0, i64 1>, %entry ], [ %next, %loop ]
  %b = getelementptr i8, ptr %p, i64 %k
  %g = getelementptr i8, ptr %b, <2 x i64> %i
  %next = add <2 x i64> %i, <i64 2, i64 2>
  %first = extractelement <2 x i64> %next, i32 0
  %more = icmp ult i64 %first, 4
  br i1 %more, label %loop, label %exit
exit:
  ret <2 x ptr> %g
}
