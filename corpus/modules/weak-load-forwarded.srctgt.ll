; expect: proved
; promise: linkage weak
; Whichever definition is chosen, it is one variable.
@g = weak global i32 1
define i32 @src() {
  store i32 2, ptr @g
  %v = load i32, ptr @g
  ret i32 %v
}
define i32 @tgt() {
  store i32 2, ptr @g
  ret i32 2
}
