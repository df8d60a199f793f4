; expect: incorrect
; The object may end after the byte that the source reads.
define i8 @src(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt(ptr %p) {
  %w = load i16, ptr %p, align 1
  %v = load i8, ptr %p
  ret i8 %v
}
