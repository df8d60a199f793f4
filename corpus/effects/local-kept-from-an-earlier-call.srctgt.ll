; expect: incorrect
; The first callee may have kept the pointer that it found.
declare void @use(ptr)
declare void @other()

define i32 @src(i32 %x) {
  %a = alloca i32
  %box = alloca ptr
  store ptr %a, ptr %box
  call void @use(ptr captures(none) %box)
  store i32 %x, ptr %a
  call void @other()
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @tgt(i32 %x) {
  %a = alloca i32
  %box = alloca ptr
  store ptr %a, ptr %box
  call void @use(ptr captures(none) %box)
  store i32 %x, ptr %a
  call void @other()
  %v = load i32, ptr %a
  ret i32 %x
}
