; expect: incorrect
; Element 299 is never written.
define void @src(ptr %p, i16 %v) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %g = getelementptr i16, ptr %p, i64 %i
  store i16 %v, ptr %g
  %j = add i64 %i, 1
  %c = icmp ult i64 %j, 300
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @tgt(ptr %p, i16 %v) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %g = getelementptr i16, ptr %p, i64 %i
  store i16 %v, ptr %g
  %j = add i64 %i, 1
  %c = icmp ult i64 %j, 299
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
