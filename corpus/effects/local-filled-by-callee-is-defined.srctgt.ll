; expect: incorrect
; The source is defined wherever the callee fills the local.
declare void @other()
@g = global ptr null

define i32 @src(i1 noundef %c) {
  %a = alloca i32
  br i1 %c, label %ask, label %out
ask:
  store ptr %a, ptr @g
  call void @other()
  store ptr null, ptr @g
  %v = load i32, ptr %a, !noundef !{}
  ret i32 1
out:
  ret i32 0
}

define i32 @tgt(i1 noundef %c) {
  %a = alloca i32
  br i1 %c, label %ask, label %out
ask:
  store ptr %a, ptr @g
  call void @other()
  store ptr null, ptr @g
  %v = load i32, ptr %a, !noundef !{}
  ret i32 2
out:
  ret i32 0
}
