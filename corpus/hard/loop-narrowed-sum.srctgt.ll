; expect: incorrect
; The 8-bit sum wraps on the 86th iteration: n = 85 gives 258 before and 2 after.
define i32 @src(i32 %n) {
entry:
  %m = and i32 %n, 255
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t, %loop ]
  %t = add i32 %s, 3
  %j = add i32 %i, 1
  %c = icmp ult i32 %i, %m
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %t
}

define i32 @tgt(i32 %n) {
entry:
  %m = and i32 %n, 255
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %s = phi i8 [ 0, %entry ], [ %t, %loop ]
  %t = add i8 %s, 3
  %j = add i32 %i, 1
  %c = icmp ult i32 %i, %m
  br i1 %c, label %loop, label %exit
exit:
  %r = zext i8 %t to i32
  ret i32 %r
}
