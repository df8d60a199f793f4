; expect: correct
; The callee may not write through a copy of a readonly parameter.
declare void @f(ptr)

define i32 @src() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @w(ptr %a)
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @tgt() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @w(ptr %a)
  ret i32 1
}

define void @w(ptr readonly captures(none) %a) {
  %s = alloca ptr
  store ptr %a, ptr %s
  call void @f(ptr %s)
  ret void
}
