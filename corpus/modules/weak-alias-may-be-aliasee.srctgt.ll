; expect: unproved
; If nothing replaces @x, it is @g.
@g = global i32 0
@x = weak alias i32, ptr @g
define i32 @src() {
  store i32 1, ptr @g
  store i32 2, ptr @x
  %v = load i32, ptr @g
  ret i32 %v
}
define i32 @tgt() {
  store i32 1, ptr @g
  store i32 2, ptr @x
  ret i32 1
}
