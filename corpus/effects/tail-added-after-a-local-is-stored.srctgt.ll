; expect: incorrect
; The callee can reach the frame through @g.
declare void @other()
@g = global ptr null

define i32 @src(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  store ptr %a, ptr @g
  call void @other()
  store ptr null, ptr @g
  ret i32 0
}

define i32 @tgt(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  store ptr %a, ptr @g
  tail call void @other()
  store ptr null, ptr @g
  ret i32 0
}
