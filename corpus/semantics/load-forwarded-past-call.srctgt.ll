; expect: incorrect
; The callee may write the local that it is given.
declare void @f(ptr captures(none))

define i8 @src() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @f(ptr %a)
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @f(ptr %a)
  ret i8 1
}
