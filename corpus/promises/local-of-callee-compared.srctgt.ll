; expect: incorrect
; An unknown callee sees the local of a callee, although that is gone in the end.
declare void @use(ptr)

define i8 @src() {
  %other = alloca i8
  %v = call i8 @inner()
  ret i8 %v
}

define i8 @tgt() {
  %a = alloca i8
  store i8 2, ptr %a
  call void @use(ptr %a)
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @inner() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @use(ptr %a)
  %v = load i8, ptr %a
  ret i8 %v
}
