; The loop takes one trip too many.
define i32 @main() {
entry:
  %array = alloca [4 x i32]
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr inbounds i32, ptr %array, i32 %i
  store i32 %i, ptr %slot
  %next = add i32 %i, 1
  %more = icmp ule i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret i32 0
}
