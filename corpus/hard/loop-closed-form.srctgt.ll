; expect: correct
; The loop adds 3 exactly (n & 255) + 1 times.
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
  %m = and i32 %n, 255
  %k = add i32 %m, 1
  %r = mul i32 %k, 3
  ret i32 %r
}
