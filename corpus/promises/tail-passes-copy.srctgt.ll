; expect: correct
; A byval argument may come from the stack.
; promise: marker tail
define i8 @src() {
  ret i8 1
}

define i8 @tgt() {
  %a = alloca i8
  store i8 1, ptr %a
  %v = tail call i8 @peek(ptr byval(i8) %a)
  ret i8 %v
}

define i8 @peek(ptr byval(i8) %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
