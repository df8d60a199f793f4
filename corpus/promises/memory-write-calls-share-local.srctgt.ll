; expect: correct
; Calls with a local each may share one when they are inlined.
declare void @fill(ptr) memory(write)

define void @src(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %n, %entry ], [ %next, %loop ]
  call void @inner()
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, 2
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @tgt(i8 %n) {
entry:
  %a = alloca i8
  br label %loop
loop:
  %i = phi i8 [ %n, %entry ], [ %next, %loop ]
  call void @fill(ptr %a)
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, 2
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @inner() {
  %a = alloca i8
  call void @fill(ptr %a)
  ret void
}
