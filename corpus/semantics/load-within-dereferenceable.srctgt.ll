; expect: correct
; The attribute covers the wider load.
define i8 @src(ptr dereferenceable(2) %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt(ptr dereferenceable(2) %p) {
  %w = load i16, ptr %p, align 1
  %v = load i8, ptr %p
  ret i8 %v
}
