; expect: correct
; It may be anything.
define i8 @src() {
  %a = alloca i8
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt() {
  ret i8 42
}
