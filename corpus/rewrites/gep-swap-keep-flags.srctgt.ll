; expect: incorrect
; gep-swap-keep-flags: with p at the start of its object and k = -1, the new inner step leaves the object.

define ptr @src(ptr %p, i64 %k) {
entry:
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

define ptr @tgt(ptr %p, i64 %k) {
entry:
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
