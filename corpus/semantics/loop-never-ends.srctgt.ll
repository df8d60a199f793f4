; expect: incorrect
; Counting in twos never reaches an odd bound.
define void @src(i8 noundef %n) {
  ret void
}

define void @tgt(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %done = icmp eq i8 %i, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
