; expect: correct
; This callee only reads it.
declare void @f(ptr readonly captures(none))

define i8 @src() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @f(ptr %a)
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt() {
  %pad = alloca i64
  %a = alloca i8
  store i8 1, ptr %a
  call void @f(ptr %a)
  ret i8 1
}
