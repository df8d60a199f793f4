; expect: correct
; The callee of a tail call does not write the local.
define i8 @src() {
  %a = alloca i8
  store i8 1, ptr %a
  tail call void @use(ptr %a)
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt() {
  %a = alloca i8
  store i8 1, ptr %a
  tail call void @use(ptr %a)
  ret i8 1
}

declare void @use(ptr)
