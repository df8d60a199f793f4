; expect: incorrect
; A callee that does not capture its argument can still follow the pointers in it.
declare void @use(ptr)

define i32 @src(i32 %x) {
  %a = alloca i32
  %box = alloca ptr
  store i32 %x, ptr %a
  store ptr %a, ptr %box
  call void @use(ptr captures(none) %box)
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @tgt(i32 %x) {
  %a = alloca i32
  %box = alloca ptr
  store i32 %x, ptr %a
  store ptr %a, ptr %box
  call void @use(ptr captures(none) %box)
  %v = load i32, ptr %a
  ret i32 %x
}
