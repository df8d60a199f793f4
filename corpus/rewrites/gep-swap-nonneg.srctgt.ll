; expect: correct
; gep-swap-nonneg: both indices are non-negative, so the new middle pointer lies between p and the result.

define ptr @src(ptr %p, i8 %n) {
entry:
  %k = zext i8 %n to i64
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %next, %loop ]
  %b = getelementptr inbounds i8, ptr %p, i64 %i
  %g = getelementptr inbounds i8, ptr %b, i64 %k
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret ptr %g
}

define ptr @tgt(ptr %p, i8 %n) {
entry:
  %k = zext i8 %n to i64
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %next, %loop ]
  %b = getelementptr inbounds i8, ptr %p, i64 %k
  %g = getelementptr inbounds i8, ptr %b, i64 %i
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret ptr %g
}
