; expect: correct
; Part of a pointer in a word is no promise about capturing.
@g = external constant [4 x i8]

define i8 @src(ptr %p) {
  store ptr @g, ptr %p, align 1
  %v = load i8, ptr %p
  store i8 %v, ptr %p
  ret i8 %v
}

define i8 @tgt(ptr %p) {
  store ptr @g, ptr %p, align 1
  %v = load i8, ptr %p
  ret i8 %v
}
