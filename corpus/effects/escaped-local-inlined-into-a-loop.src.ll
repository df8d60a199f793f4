; expect: correct
; The target's one local has escaped on an earlier trip, but each of the source's is new.
declare void @use(ptr)
declare void @other()

define internal i32 @step(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @other()
  %v = load i32, ptr %a
  call void @use(ptr %a)
  ret i32 %v
}

define i32 @f(i32 noundef %x) {
entry:
  br label %loop

loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %v = call i32 @step(i32 %x)
  br i1 %first, label %loop, label %out

out:
  ret i32 %v
}
