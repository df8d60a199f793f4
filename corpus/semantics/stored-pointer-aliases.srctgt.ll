; expect: incorrect
; A pointer in memory may point to an argument.
define i8 @src(ptr %p, ptr %pp) {
  %q = load ptr, ptr %pp
  store i8 1, ptr %p
  store i8 2, ptr %q
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt(ptr %p, ptr %pp) {
  %q = load ptr, ptr %pp
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret i8 1
}
