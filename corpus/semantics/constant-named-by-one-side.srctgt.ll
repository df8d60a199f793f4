; expect: correct
; The argument may point into @g, which holds the same on both sides.
@g = constant [2 x i32] [i32 1, i32 7]

define i8 @src(ptr %p) {
  %a = load i8, ptr %p
  %b = load i8, ptr @g
  ret i8 %a
}

define i8 @tgt(ptr %p) {
  %a = load i8, ptr %p
  ret i8 %a
}
